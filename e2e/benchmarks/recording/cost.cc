// Usage: THREADS STEPS [bare]. Each step changes a counter under a lock.

#include <thread>
#include <vector>

#include "formal_recorder.h"

static std::mutex mutex;
static long free_permits;

static void Step(int worker, bool is_recorded) {
  const std::lock_guard<std::mutex> held(mutex);
  free_permits += worker;
  if (is_recorded) formal::event("Add", worker).observe("free", free_permits).emit();
}

int main(int count, char** arguments) {
  std::vector<std::thread> threads(std::atoi(arguments[1]));
  const long steps = std::atol(arguments[2]) / static_cast<long>(threads.size());
  Step(0, true);
  int worker = 0;
  for (std::thread& thread : threads) {
    thread = std::thread([steps, count, own = worker++] {
      for (long done = 0; done < steps; ++done) Step(own, count <= 3);
    });
  }
  for (std::thread& thread : threads) thread.join();
  return formal::complete() ? 0 : 1;
}
