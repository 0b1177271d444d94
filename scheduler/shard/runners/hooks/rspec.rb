# Of the files that the user's command selects, leaves out those that other machines run.
require "json"
require "set"

others = JSON.parse(File.read(ENV.fetch("EVENLY_SELECTION")))
others = others.map { |file| File.expand_path(file) }.to_set

RSpec.configuration.define_singleton_method(:files_to_run) do
  super().reject { |file| others.include?(File.expand_path(file)) }
end
