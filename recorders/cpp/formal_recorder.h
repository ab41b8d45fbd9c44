// Records a log for tla_trace_check, from calls that you put in C++17 code. It needs no binding.
//
//     std::lock_guard<std::mutex> held(mutex_);
//     --free_;
//     formal::event("Take", worker).observe("free", free_).emit();
//
// The log has the events in the order of these calls, so emit each while the lock of its step is still held. Call
// formal::complete() once all threads are joined. A failure is kept, and complete() then leaves the log unfinished.

#ifndef RULES_FORMAL_RECORDER_H_
#define RULES_FORMAL_RECORDER_H_

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace formal {

// A struct's fields, as record() gives them.
struct Record {
  std::string json;
};

namespace detail {

template <template <typename> class Expression, typename T, typename = void>
inline constexpr bool has = false;
template <template <typename> class Expression, typename T>
inline constexpr bool has<Expression, T, std::void_t<Expression<T>>> = true;

template <typename T>
using Converted = decltype(formal_value(std::declval<const T&>()));
template <typename T>
using Iterator = decltype(std::begin(std::declval<const T&>()));
template <typename T>
using Key = typename T::key_type;
template <typename T>
using Mapped = typename T::mapped_type;
template <typename T>
using TupleSize = decltype(std::tuple_size<T>::value);
template <typename T>
using Optional = std::enable_if_t<std::is_same_v<T, std::optional<typename T::value_type>>>;
// A multiset's `insert` gives only an iterator.
template <typename T>
using Unique = decltype(std::declval<T&>().insert(std::declval<typename T::value_type>()).second);

inline void write_text(std::string& json, std::string_view text) {
  json += '"';
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) >= ' ' && byte != '"' && byte != '\\') {
      json += byte;
    } else {
      const char* digits = "0123456789abcdef";
      json.append("\\u00").append(1, digits[byte >> 4]).append(1, digits[byte & 15]);
    }
  }
  json += '"';
}

// Puts the comma before an item of a list or an object.
inline std::string& separated(std::string& json) {
  if (json.back() != '[' && json.back() != '{') json += ',';
  return json;
}

inline void refuse(const std::string& cause);

template <typename T>
void write(std::string& json, const T& value);

// The check would take two keys that are written alike for one.
template <typename T>
void require_distinct_keys(const T& container) {
  std::set<std::string> keys;
  for (const auto& item : container) {
    std::string key;
    if constexpr (has<Mapped, T>) {
      write(key, item.first);
    } else {
      write(key, item);
    }
    if (!keys.insert(key).second) return refuse("two members of a set, or keys of a map, are both recorded as " + key);
  }
}

template <typename T>
void write(std::string& json, const T& value) {
  if constexpr (has<Converted, T>) {
    write(json, formal_value(value));
  } else if constexpr (std::is_same_v<T, Record>) {
    json += value.json;
  } else if constexpr (std::is_same_v<T, bool>) {
    json += value ? "true" : "false";
  } else if constexpr (std::is_integral_v<T>) {
    json += std::to_string(+value);
  } else if constexpr (std::is_enum_v<T>) {
    write(json, static_cast<std::underlying_type_t<T>>(value));
  } else if constexpr (std::is_same_v<T, const char*> || std::is_same_v<T, char*>) {
    value ? write_text(json, value) : void(json += "null");
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    write_text(json, value);
  } else if constexpr (has<Optional, T>) {
    value ? write(json, *value) : void(json += "null");
  } else if constexpr (has<Iterator, T>) {
    constexpr bool is_tagged = has<Key, T> && has<Unique, T>;
    if constexpr (is_tagged) {
      if (!std::is_integral_v<Key<T>>) require_distinct_keys(value);
    }
    json += !is_tagged ? "[" : has<Mapped, T> ? "{\"#map\":[" : "{\"#set\":[";
    for (const auto& item : value) write(separated(json), item);
    json += is_tagged ? "]}" : "]";
  } else {
    static_assert(has<TupleSize, T>,
                  "This type cannot be recorded. For a struct, define formal_value(const T&) beside it, and have that "
                  "return formal::record(\"name\", value, ...).");
    json += '[';
    std::apply([&json](const auto&... items) { (write(separated(json), items), ...); }, value);
    json += ']';
  }
}

inline void write_fields(std::string&) {}

template <typename T, typename... Rest>
void write_fields(std::string& json, std::string_view name, const T& value, const Rest&... rest) {
  write_text(separated(json), name);
  write(json += ':', value);
  write_fields(json, rest...);
}

class Log {
 public:
  // It is never destroyed, so that a static's destructor can still record.
  static Log& get() {
    static Log* const log = new Log;
    return *log;
  }

  void add(const std::string& line) {
    const std::lock_guard<std::mutex> held(mutex_);
    if (++events_ == 1) open();
    buffer_ += line;
    // The check must see that a killed program began a log, and that an event came after the end.
    if (events_ == 1 || is_complete_ || buffer_.size() >= kBufferBytes) flush();
  }

  bool complete() {
    const std::lock_guard<std::mutex> held(mutex_);
    if (std::exchange(is_complete_, true)) fail("the trace was completed twice");
    if (events_ == 0) fail("no event was recorded");
    if (!has_failed_) buffer_ += "{\"end\":{\"events\":" + std::to_string(events_) + "}}\n";
    flush();
    return !has_failed_;
  }

  void refuse(const std::string& cause) {
    const std::lock_guard<std::mutex> held(mutex_);
    fail(cause);
  }

 private:
  static constexpr std::size_t kBufferBytes = 1 << 16;

  void fail(const std::string& cause) {
    if (!std::exchange(has_failed_, true)) std::fprintf(stderr, "rules_formal recorder: %s\n", cause.c_str());
  }

  void open() {
    buffer_ = "{\"header\":{\"version\":1,\"has_end\":true}}\n";
    const char* directory = std::getenv("FORMAL_TRACE_DIR");
    if (directory == nullptr || *directory == '\0') output_ = stdout;
    for (int attempt = 0; output_ == nullptr; ++attempt) {
      output_ = std::fopen((directory + ("/trace-" + std::to_string(attempt)) + ".ndjson").c_str(), "wbx");
      if (output_ == nullptr && errno != EEXIST) {
        return fail(std::string("cannot create the trace: ") + std::strerror(errno));
      }
    }
  }

  void flush() {
    if (output_ != nullptr &&
        (std::fwrite(buffer_.data(), 1, buffer_.size(), output_) != buffer_.size() || std::fflush(output_) != 0)) {
      fail(std::string("cannot write the trace: ") + std::strerror(errno));
    }
    buffer_.clear();
  }

  std::mutex mutex_;
  std::FILE* output_ = nullptr;
  std::string buffer_;  // Whole lines only, so that the program's own output never splits one.
  unsigned long long events_ = 0;
  bool has_failed_ = false;
  bool is_complete_ = false;
};

inline void refuse(const std::string& cause) { Log::get().refuse(cause); }

}  // namespace detail

// Takes names and values in turn.
template <typename... Fields>
Record record(const Fields&... fields) {
  std::string json = "{";
  detail::write_fields(json, fields...);
  return {json + '}'};
}

// One step. Dropping it without emit() fails the recording, which would otherwise lack the step unnoticed.
class [[nodiscard]] Event {
 public:
  template <typename... Arguments>
  explicit Event(std::string_view action, const Arguments&... arguments) {
    line_.reserve(128);
    detail::write_text(line_ += "{\"action\":", action);
    line_ += ",\"args\":[";
    (detail::write(detail::separated(line_), arguments), ...);
    line_ += ']';
  }

  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  ~Event() {
    if (!is_emitted_) detail::Log::get().refuse("this event was never emitted: " + line_ + '}');
  }

  // Gives a variable's value after the step.
  template <typename T>
  Event& observe(std::string_view variable, const T& value) {
    if (state_.empty()) state_ = ",\"state\":{";
    detail::write_fields(state_, variable, value);
    return *this;
  }

  // In a program with several models, a check picks its own events with `select = {"model": name}`.
  Event& model(std::string_view name) {
    detail::write_text(line_ += ",\"model\":", name);
    return *this;
  }

  void emit() {
    if (std::exchange(is_emitted_, true)) return detail::Log::get().refuse("an event was emitted twice");
    detail::Log::get().add(line_.append(state_).append(state_.empty() ? "}\n" : "}}\n"));
  }

 private:
  std::string line_;
  std::string state_;
  bool is_emitted_ = false;
};

// Begins a step of the model's action, with its arguments.
template <typename... Arguments>
Event event(std::string_view action, const Arguments&... arguments) {
  return Event(action, arguments...);
}

// Finishes the log. It is false, and has said why on stderr, if there is no event or recording failed.
[[nodiscard]] inline bool complete() { return detail::Log::get().complete(); }

}  // namespace formal

#endif  // RULES_FORMAL_RECORDER_H_
