// Calls the C++ recorder, for test_recorded_runs.py. Its argument is its mode.

#include <chrono>
#include <map>
#include <set>
#include <thread>
#include <vector>

#include "formal_recorder.h"

namespace {

enum class Phase { kOpen = 3 };

struct Job {
  int worker;
  std::string note;
};

formal::Record formal_value(const Job& job) { return formal::record("worker", job.worker, "note", job.note); }

struct Ticket {
  int worker, number;
  bool operator<(const Ticket& other) const { return number < other.number; }
};

int formal_value(const Ticket& ticket) { return ticket.worker; }

class Queue {
 public:
  void Put(int worker) {
    const std::lock_guard<std::mutex> held(mutex_);
    jobs_.push_back({worker, "a\"\\\n"});
    formal::event("Put", worker).model("queue").observe("jobs", jobs_).emit();
  }

  void Get(bool is_last_first) {
    const std::lock_guard<std::mutex> held(mutex_);
    jobs_.erase(is_last_first ? jobs_.end() - 1 : jobs_.begin());
    formal::event("Get").model("queue").observe("jobs", jobs_).emit();
  }

 private:
  std::mutex mutex_;
  std::vector<Job> jobs_;
};

void RecordValues() {
  const std::map<std::string, std::set<int>> owners = {{"a", {1, 2}}};
  formal::event("Values", true, Phase::kOpen, "text", std::optional<int>(), std::pair(1, 2U), std::multiset{1, 1})
      .model("other")
      .observe("owners", owners)
      .observe("count", -1L)
      .emit();
}

}  // namespace

int main(int count, char** arguments) {
  const std::string mode = count > 1 ? arguments[1] : "";
  if (mode != "no_events") RecordValues();
  if (mode == "killed") {
    std::fputs("ready\n", stderr);
    std::this_thread::sleep_for(std::chrono::seconds(100));
  }
  if (mode == "twins") formal::event("Get", std::set<Ticket>{{1, 1}, {1, 2}}).emit();
  if (mode == "dropped") formal::event("Get").observe("jobs", 1);
  if (mode == "" || mode == "last_first") {
    Queue queue;
    std::vector<std::thread> threads;
    for (int worker = 1; worker <= 3; ++worker) threads.emplace_back([&queue, worker] { queue.Put(worker); });
    for (std::thread& thread : threads) thread.join();
    queue.Get(mode == "last_first");
  }
  return formal::complete() ? 0 : 1;
}
