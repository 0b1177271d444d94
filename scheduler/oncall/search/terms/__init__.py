"""The kinds of cost that rules, fairness and wishes are made of."""
