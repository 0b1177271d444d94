# Lists the spec files once RSpec has loaded them, then runs those that Evenly sends.
# common/channel.py describes the messages.
module Evenly
  OLDEST = "3.6"
  if Gem::Version.new(RSpec::Core::Version::STRING) < Gem::Version.new(OLDEST)
    abort "RSpec #{RSpec::Core::Version::STRING} is too old for Evenly. Use #{OLDEST} or later."
  end

  # An RSpec that an example starts must not see these.
  LISTING, ADDRESS, REPORT_LIST, START =
    %w[LISTING ADDRESS REPORT_LIST START].map { |name| ENV.delete("EVENLY_#{name}") }
  FOLDER = Dir.pwd

  class Channel
    def initialize
      require "socket"
      address = JSON.parse(File.read(ADDRESS))
      @socket = TCPSocket.new("127.0.0.1", address["port"])
      @socket.setsockopt(:TCP, :NODELAY, true)
      @socket.puts(address["key"])
    end

    def post(event, fields = {})
      @socket.write("#{JSON.generate(fields.merge(event: event))}\n")
    end

    # The next files, and whether they are the last. Ctrl-C only sets a flag, so this polls it.
    def receive
      until IO.select([@socket], nil, nil, 0.1)
        return [[], true] if RSpec.world.wants_to_quit
      end
      line = @socket.gets or abort "Evenly has stopped, so no more tests can be run."
      batch = JSON.parse(line.force_encoding("UTF-8"))
      batch["units"].empty? && !batch["last"] ? receive : [batch["units"].flatten, batch["last"]]
    end
  end

  # To RSpec's runner this is the only example group, so suite hooks and formatters run once.
  class Batches
    def initialize(channel, groups, first_batch)
      @channel = channel
      @groups = groups
      @files, @last = first_batch
    end

    # The runner counts these groups' examples for its progress bar.
    def descendants
      (@last ? given_groups : @groups).flat_map(&:descendants)
    end

    def run(reporter)
      passed = run_batch(reporter)
      until @last || RSpec.world.wants_to_quit
        @files, @last = @channel.receive
        passed &= run_batch(reporter)
      end
      @channel.post("finished")
      passed && !RSpec.world.wants_to_quit
    end

    private

    def given_groups
      given = @files.to_set
      @groups.select { |group| given.include?(Evenly.file_of(group)) }
    end

    # The groups keep RSpec's order, in which those of one file need not be next to each other.
    def run_batch(reporter)
      groups = given_groups
      by_file = groups.group_by { |group| Evenly.file_of(group) }
      files = by_file.map { |id, own| [id, SpecFile.new(@channel, id, own)] }.to_h
      groups.map { |group| files[Evenly.file_of(group)].run(group, reporter) }.all?
    end
  end

  class SpecFile
    def initialize(channel, id, groups)
      @channel = channel
      @id = id
      @groups = groups
      @seconds = 0
    end

    def run(group, reporter)
      @channel.post("started", test: @id) if group == @groups.first && !RSpec.world.wants_to_quit
      start = RSpec::Core::Time.now # Timecop does not freeze this clock.
      passed = noting_hook_failures { group.run(reporter) }
      @seconds += RSpec::Core::Time.now - start
      if group == @groups.last && status
        @channel.post("ended", test: @id, status: status, seconds: @seconds)
      end
      passed
    end

    private

    # A failure in `after(:context)` belongs to no example, but fails the run.
    def noting_hook_failures
      earlier = RSpec.world.non_example_failure
      RSpec.world.non_example_failure = false
      yield
    ensure
      @hook_failed ||= RSpec.world.non_example_failure
      RSpec.world.non_example_failure ||= earlier
    end

    # It is nil if RSpec stopped before the file's last example.
    def status
      examples = @groups.flat_map(&:descendant_filtered_examples)
      statuses = examples.map { |example| example.execution_result.status }
      return "failed" if @hook_failed || statuses.include?(:failed)
      return if statuses.include?(nil)

      statuses.include?(:passed) ? "passed" : "skipped"
    end
  end

  class << self
    def loaded
      require "json" # Not earlier, because the project's bundle chooses the version.
      require "pathname"
      require "set"
      groups = RSpec.world.ordered_example_groups
      groups = groups.reject { |group| group.descendant_filtered_examples.empty? }
      return serve(groups) unless LISTING

      File.write(LISTING, JSON.generate(listing(groups)))
      exit(!RSpec.world.wants_to_quit)
    end

    # The spec file, even if the group or its examples are defined in a shared file.
    def file_of(group)
      id_of(group.metadata[:rerun_file_path])
    end

    # The files that the formatters write, wherever they were configured.
    def reports
      outputs = RSpec.configuration.formatters.select { |f| f.respond_to?(:output) }.map(&:output)
      paths = outputs.select { |output| output.respond_to?(:path) }.map(&:path).compact
      paths.map { |path| File.expand_path(path, FOLDER) }.select { |path| File.file?(path) }
    end

    private

    def id_of(path)
      @ids ||= {}
      @ids[path] ||= Pathname(path).expand_path(FOLDER).relative_path_from(Pathname(FOLDER)).to_s
    end

    def listing(groups)
      # After a load error, no example runs, and the groups of some files are missing.
      files = groups.map { |group| file_of(group) }
      files = RSpec.configuration.files_to_run.map { |f| id_of(f) } if RSpec.world.wants_to_quit
      ordering = RSpec.configuration.ordering_registry.fetch(:global)
      { files: files.uniq, ordered: RSpec::Core::Ordering::Custom === ordering }
    end

    def serve(groups)
      # SimpleCov merges results that have different names, and replaces one with the same name.
      if START != "1" && defined?(SimpleCov.command_name)
        SimpleCov.command_name("#{SimpleCov.command_name} #{START}")
      end
      channel = Channel.new
      channel.post("listed", listing: listing(groups), workers: 1, live: true)
      files, last = channel.receive
      if groups.empty? || RSpec.world.wants_to_quit
        channel.post("finished") # RSpec ends this run as it would without Evenly.
      elsif files.empty?
        channel.post("finished")
        reports.each { |path| File.delete(path) } # Formatters create their files at the start.
        exit
      else
        batches = Batches.new(channel, groups, [files, last])
        RSpec.world.define_singleton_method(:ordered_example_groups) { [batches] }
      end
    end
  end

  # This is the last step of RSpec's set-up, even if a file failed to load.
  RSpec.world.define_singleton_method(:announce_filters) do
    super()
    singleton_class.send(:remove_method, :announce_filters)
    Evenly.loaded unless $!
  end

  RSpec.configuration.backtrace_exclusion_patterns += [Regexp.new(Regexp.escape(__FILE__))]

  if LISTING # A formatter would empty its file, which may hold the report of an earlier run.
    RSpec.configuration.define_singleton_method(:add_formatter) { |*| nil }
  else
    at_exit { File.write(REPORT_LIST, reports.map { |path| "#{path}\n" }.join, mode: "a") }
  end
end
