// Each line that ends in W writes a bound field, and of each that ends in D it cannot be decided.
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Acme;
class Other { public int free; void F() { free = 1; } }
partial class Pool<T> { internal int free = 1; static void G(ref int x, in int y) {}
  unsafe void F(Pool<int> p, int[] a, Other o) {
    a[free] = o.free = free; G(ref a[0], in free); { int free = 0; free++; }
    this.free += 1; // W
    (a[0], (p.free, _)) = (1, (2, 3)); // W
    --(free); // W
    G(ref free, 1); // W
    int.TryParse("", out p!.free); // W
    ref int alias = ref free; // W
    fixed (int* q = &free) {} // W
    _ = new Pool<T> { free = 2 }; // W
    System.Action f = () => p?.free = 3; // W
#if EXTRA
    free = 4; // W
#else
    free = 5;
#endif
  } }

class Hall {
  readonly List<int> free = new();
  List<int> Seats => free;
  IReadOnlyList<int> View => free;
  static void Fill(int n, List<int> list) => list.Add(n);
  static int Total(IEnumerable<int> list) => list.Sum();
  int Read() {
    foreach (int seat in free) System.Console.WriteLine(seat + free[0] + Seats.Count + View[0] + Total(free));
    var copy = new List<int>(free); copy.AddRange(free); free.ToList().Clear(); free.AsEnumerable().Reverse();
    free.Append(1); free.Contains(1); string.Join(",", free); lock (free) Monitor.Pulse(free);
    var list = free; list = copy; list.Clear();
    return free.Where(seat => seat > 0).Count();
  }
  void Write(List<object> others) {
    free.Add(3); // W
    free[0] = 1; // W
    free?.Clear(); // W
    var list = this.free;
    list.Reverse(); // W
    Seats.Clear(); // W
    Fill(1, free); // W
    Fill(list: free, n: 1); // W
    free.Grow(); // W
    new List<int>().ForEach(free.Add); // W
    var (first, second) = (new List<int>(), free);
    first.Clear();
    second.Clear(); // W
    if (free is IList<int> cast)
      cast.Clear(); // W
    others.Add(free); // D
    typeof(Hall).GetField("free"); // D
  }
}
static class Lists { public static void Grow(this List<int> list) => list.Add(1); }

class Seat { public bool Taken { get; set; } public void Take() => Taken = true; public bool Look() => Taken; }
class Stalls {
  readonly Dictionary<string, Seat> free = new();
  void F() {
    free["a"].Look(); free.Values.Count(seat => seat.Taken); free.ContainsKey("a");
    free["a"].Take(); // W
    if (free.TryGetValue("a", out var found))
      found.Taken = true; // W
    foreach (var seat in free.Values.Where(seat => !seat.Taken))
      seat.Take(); // W
  }
}

class Automatic {
  public int Free { get; private set; } = 2;
  void F() {
    System.Console.WriteLine(Free);
    Free += 10; // W
  }
}

class Backed {
  int free;
  public int Free { get => free; set => free = value; }
  void F() {
    Volatile.Read(ref free); System.Console.WriteLine(Free);
    Free = 1; // W
    Interlocked.Increment(ref free); // W
    ref int alias = ref free;
    alias = 1; // W
  }
}

struct Counter { public int free; public void Reset() {
    this = default; // W
} }

class Latch { public enum Phase { Open } public int Count; }
class Door {
  readonly Latch free = new();
  void F() {
    var latch = free;
    latch.Count = 0; // W
  }
}
