#include "impact/record.hpp"

#include <bit>
#include <cstring>
#include <unordered_map>

#include "model/diagnostic.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// After this line come a digest of all the rest, and four lists: the inputs, the sets, the
// surroundings and the tests. Each names the members of those before it by their places. A number
// has four bytes. A list or a text has its length before it.
constexpr std::string_view record_title = "assay traces ";
constexpr std::string_view record_version = "1\n";

class RecordWriter {
 public:
  template <typename Number>
  void number(Number value) {
    raw(static_cast<std::uint32_t>(value));
  }
  void digest(const Digest& value) { raw(value); }
  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }
  void digests(const std::map<std::string, Digest>& all) {
    number(all.size());
    for (const auto& [name, value] : all) {
      text(name);
      digest(value);
    }
  }
  void numbers(std::span<const std::uint32_t> all) {
    number(all.size());
    for (const std::uint32_t each : all) number(each);
  }

  std::string bytes;

 private:
  template <typename Value>
  void raw(const Value& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
};

[[noreturn]] void throw_damaged() { throw Error("is damaged"); }

class RecordReader {
 public:
  explicit RecordReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::uint32_t below(std::size_t bound) {
    const auto value = raw<std::uint32_t>();
    if (value >= bound) throw_damaged();
    return value;
  }
  template <typename Enum>
  Enum up_to(Enum last) {
    return static_cast<Enum>(below(static_cast<std::size_t>(last) + 1));
  }
  // Of a list whose members take at least so many bytes.
  std::uint32_t count(std::size_t least = 4) { return below((rest_.size() / least) + 1); }
  Digest digest() { return raw<Digest>(); }
  std::string_view text() { return take(count(1)); }
  std::map<std::string, Digest> digests() {
    std::map<std::string, Digest> all;
    for (std::uint32_t left = count(); left != 0; --left) {
      const std::string_view name = text();
      all.emplace(name, digest());
    }
    return all;
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw_damaged();
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }
  template <typename Value>
  Value raw() {
    Value value{};
    std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    return value;
  }

  std::string_view rest_;
};

// Below the root, it starts with "./".
std::string stored_path(const std::string& path, const std::string& root) {
  return is_within(path, root) && root != "/" ? "." + path.substr(root.size()) : path;
}

std::string loaded_path(std::string_view path, const std::string& root) {
  std::string whole = consume(path, ".") ? root : "";
  return whole += path;
}

// Writes each member of a list once, when it is first named.
class Encoder {
 public:
  explicit Encoder(const std::string& root) : root_(root) {}

  std::uint32_t add(const TracedInput& input) {
    const auto [entry, is_new] = input_places_.try_emplace(alike_.add(input), input_places_.size());
    if (is_new) write(input, inputs_);
    return entry->second;
  }

  void add(const RecordedTest& test) {
    const std::uint32_t set = place_of(*test.set);
    tests_.number(set);
    tests_.number(place_of(*test.surroundings));
    tests_.text(test.file);
    tests_.number(test.status);
    tests_.number(test.untraced);
    ++test_count_;
  }

  std::string bytes() const {
    RecordWriter body;
    const auto add_list = [&](std::size_t count, const RecordWriter& members) {
      body.number(count);
      body.bytes += members.bytes;
    };
    add_list(input_places_.size(), inputs_);
    add_list(set_places_.size(), sets_);
    add_list(surroundings_places_.size(), surroundings_);
    add_list(test_count_, tests_);
    RecordWriter whole{std::string(record_title).append(record_version)};
    whole.digest(digest_of(body.bytes));
    return whole.bytes + body.bytes;
  }

 private:
  void write(const TracedInput& input, RecordWriter& out) const {
    out.text(stored_path(input.path, root_));
    out.number(input.aspect);
    out.number(input.state.kind);
    out.digest(input.state.digest);
    out.digest(input.stamp);
  }

  std::uint32_t place_of(const InputSet& set) {
    if (const auto found = set_places_.find(&set); found != set_places_.end()) return found->second;
    std::vector<std::uint32_t> inputs;
    for (const TracedInput* input : set.inputs) {
      const auto [known, is_new] = by_address_.try_emplace(input);
      inputs.push_back(is_new ? known->second = add(*input) : known->second);
    }
    std::vector<std::uint32_t> parts;
    parts.reserve(set.parts.size());
    for (const InputSet* part : set.parts) parts.push_back(place_of(*part));
    sets_.text(set.owner);
    sets_.number(set.definition.has_value());
    if (set.definition) sets_.digest(*set.definition);
    sets_.text(set.doubt);
    sets_.numbers(inputs);
    sets_.numbers(parts);
    sets_.number(set.written.size());
    for (const std::string& path : set.written) sets_.text(stored_path(path, root_));
    return set_places_.emplace(&set, set_places_.size()).first->second;
  }

  std::uint32_t place_of(const RunSurroundings& surroundings) {
    const auto [entry, is_new] =
        surroundings_places_.try_emplace(&surroundings, surroundings_places_.size());
    if (is_new) {
      surroundings_.text(surroundings.root);
      surroundings_.digests(surroundings.variables);
      surroundings_.digests(surroundings.facts);
      write(surroundings.program, surroundings_);
    }
    return entry->second;
  }

  const std::string& root_;
  InputTable alike_;
  std::unordered_map<const TracedInput*, std::uint32_t> input_places_;  // of those in `alike_`
  std::unordered_map<const TracedInput*, std::uint32_t> by_address_;
  std::unordered_map<const InputSet*, std::uint32_t> set_places_;
  std::unordered_map<const RunSurroundings*, std::uint32_t> surroundings_places_;
  std::size_t test_count_ = 0;
  RecordWriter inputs_;
  RecordWriter sets_;
  RecordWriter surroundings_;
  RecordWriter tests_;
};

TracedInput read_input(RecordReader& in, const std::string& root) {
  return {loaded_path(in.text(), root),
          in.up_to(Aspect::made),
          {in.up_to(FileKind::other), in.digest()},
          in.digest()};
}

void read_set(RecordReader& in, const std::string& root, TraceRecord& record, InputSet& set) {
  set.owner = in.text();
  if (in.below(2) != 0) set.definition = in.digest();
  set.doubt = in.text();
  set.inputs.resize(in.count());
  for (const TracedInput*& input : set.inputs)
    input = &record.inputs[in.below(record.inputs.size())];
  set.parts.resize(in.count());
  for (const InputSet*& part : set.parts) part = &record.sets[in.below(record.index_of(&set))];
  set.written.resize(in.count());
  for (std::string& path : set.written) path = loaded_path(in.text(), root);
}

}  // namespace

std::string encode_record(std::span<const RecordedTest> tests,
                          std::span<const TracedInput> restamped, const std::string& root) {
  Encoder encoder(root);
  for (const TracedInput& input : restamped) encoder.add(input);
  for (const RecordedTest& test : tests) encoder.add(test);
  return encoder.bytes();
}

TraceRecord decode_record(std::string_view bytes, const std::string& root) {
  if (!consume(bytes, record_title)) throw Error("is damaged, or is not assay's");
  if (!consume(bytes, record_version)) throw Error("is from another version of assay");
  RecordReader in(bytes);
  if (const Digest digest = in.digest(); digest != digest_of(in.rest())) throw_damaged();
  constexpr std::size_t smallest_member = 20;
  TraceRecord record;
  record.inputs.resize(in.count(smallest_member));
  for (TracedInput& input : record.inputs) input = read_input(in, root);
  record.sets.resize(in.count(smallest_member));
  for (InputSet& set : record.sets) read_set(in, root, record, set);
  record.surroundings.resize(in.count(smallest_member));
  for (RunSurroundings& each : record.surroundings)
    each = {std::string(in.text()), in.digests(), in.digests(), read_input(in, root)};
  record.tests.resize(in.count(smallest_member));
  for (RecordedTest& test : record.tests) {
    test = {&record.sets[in.below(record.sets.size())],
            &record.surroundings[in.below(record.surroundings.size())], std::string(in.text()),
            in.up_to(Status::flaky), in.up_to(Untraced::test_and_setup)};
  }
  if (!in.rest().empty()) throw_damaged();
  return record;
}

}  // namespace assay
