//! What each language's standard library does to the values that it is given.

use crate::Language;

/// Names, separated by spaces. `*` at either end stands for any text.
pub type Names = &'static str;

pub struct Library {
    /// Types whose values cannot be changed.
    pub plain: Names,
    /// Types that can, and that hold what their arguments say.
    pub containers: Names,
    /// Containers of one plain value.
    pub counters: Names,
    /// The methods that change their receiver.
    pub mutators: Names,
    /// Those that give it back, or a view that can change it.
    pub views: Names,
    /// Those that give one of its elements.
    pub parts: Names,
    /// Those that give a new collection of its elements.
    pub copies: Names,
    /// Those that only look at it.
    pub readers: Names,
    /// The functions that change an argument: the first, or those whose positions from 0 follow `#`.
    pub writing: Names,
    /// Like `views`, `copies` and `readers`, for the arguments of functions.
    pub viewing: Names,
    pub copying: Names,
    pub reading: Names,
}

/// Logging, testing and serializing, which every language spells alike.
pub const READING: Names = "assert* Assert* print* Print* log Log* debug Debug* trace info Info* warn* Warn* error Error* \
                            format Format* equals Equals Equal contains* Contains* compare* Compare";
/// The functions that take a field's name as a string.
pub const REFLECTING: Names =
    "getDeclaredField getField newUpdater findVarHandle findStaticVarHandle GetField GetProperty FieldByName";
/// They set the member that their second argument names.
pub const SETTING: Names = "setattr delattr __setattr__ Reflect.set Reflect.deleteProperty defineProperty";

/// Rust's types that can change behind a shared reference.
pub const CELLS: Names = "Mutex RwLock *Cell Atomic* OnceLock Dash* ArcSwap* *Sender *Receiver Semaphore";
/// Their methods that give a guard, and those of them whose guard only reads.
pub const OPENERS: Names =
    "lock try_lock blocking_lock lock_owned write try_write blocking_write borrow_mut try_borrow_mut";
pub const SHARED_OPENERS: Names = "read try_read blocking_read borrow try_borrow with_borrow";
/// The macros that only look at their arguments.
pub const READING_MACROS: Names = "assert* debug_assert* print* eprint* format* write writeln panic unreachable todo dbg \
                                   matches vec json log trace debug info warn error event *_span bail ensure anyhow";

pub fn lists(names: Names, name: &str) -> bool {
    names.split_ascii_whitespace().any(|each| fits(each, name))
}

/// `name` may have qualifiers, with dots, that `pattern` lacks.
pub fn fits(pattern: &str, name: &str) -> bool {
    let start = || name.rmatch_indices('.').nth(pattern.matches('.').count()).map_or(0, |(at, _)| at + 1);
    match pattern.as_bytes() {
        [b'*', end @ ..] => name.as_bytes().ends_with(end),
        [first, ..] if !name.as_bytes().contains(first) => false,
        [beginning @ .., b'*'] => name.as_bytes()[start()..].starts_with(beginning),
        _ => name.strip_suffix(pattern).is_some_and(|before| before.is_empty() || before.ends_with('.')),
    }
}

pub fn of(language: Language) -> &'static Library {
    match language {
        Language::Cpp => &CPP,
        Language::Csharp => &CSHARP,
        Language::Go => &GO,
        Language::Java => &JAVA,
        Language::Python => &PYTHON,
        Language::Rust => &RUST,
        Language::Typescript => &TYPESCRIPT,
    }
}

static CPP: Library = Library {
    plain: "bool char short int long float double signed unsigned size_t ssize_t ptrdiff_t int8_t int16_t int32_t int64_t \
            uint8_t uint16_t uint32_t uint64_t string_view",
    containers: "vector deque list forward_list array map multimap set multiset unordered_* queue priority_queue stack \
                 optional pair tuple atomic unique_ptr shared_ptr span",
    counters: "string bitset atomic_*",
    mutators: "append assign clear compare_exchange_* emplace* try_emplace erase* exchange extract fetch_* fill flip insert* \
               merge pop* push* release remove* replace reset resize reverse set sort splice store swap test_and_set unique",
    views: "begin end rbegin rend data find lower_bound upper_bound equal_range get",
    parts: "at front back value",
    copies: "",
    readers: "size length empty count contains capacity reserve shrink_to_fit cbegin cend crbegin crend c_str substr compare \
              starts_with ends_with rfind find_* has_value value_or load test any all none top wait notify_* use_count",
    writing: "swap#01 iter_swap#01 exchange move sort stable_sort partial_sort nth_element reverse rotate shuffle fill fill_n \
              generate* iota remove remove_if erase erase_if replace replace_if unique partition stable_partition *_heap \
              copy#2 copy_if#2 copy_n#2 transform#23 merge#4 *inserter getline#1 tie#01234567 memset memcpy memmove strcpy \
              snprintf atomic_store* atomic_fetch_* atomic_exchange* atomic_compare_*",
    viewing: "begin end data find find_if find_if_not lower_bound upper_bound min_element max_element next prev ref addressof \
              span get get_if for_each static_cast const_cast reinterpret_cast dynamic_cast",
    copying: "",
    reading: "std.min std.max std.minmax std.clamp std.abs std.size std.ssize std.empty std.distance std.count* std.accumulate \
              std.reduce std.all_of std.any_of std.none_of std.equal std.is_* std.binary_search std.cref std.as_const \
              std.cbegin std.cend std.make_* std.string std.vector std.to_string std.atomic_load* min max abs fprintf memcmp \
              ASSERT* EXPECT* CHECK* DCHECK* LOG* int long double bool size_t find count at",
};

static CSHARP: Library = Library {
    plain: "int uint long ulong short ushort byte sbyte bool char string float double decimal",
    containers: "*List *Dictionary *Set *Queue *Stack *Collection ConcurrentBag",
    counters: "StringBuilder BitArray",
    mutators: "Add* Append* Clear CompleteAdding Cancel* Dequeue* Enqueue* EnsureCapacity ExceptWith GetOrAdd Insert* \
               IntersectWith Pop Push* Release Remove* Replace Reset Reverse Set* Sort SymmetricExceptWith Take TryAdd \
               TryDequeue TryPop* TryRemove TrySet* TryTake TryUpdate UnionWith",
    views: "AsSpan AsMemory Slice GetViewBetween",
    parts: "Find FindLast Peek GetValueOrDefault Enumerable.First* Enumerable.Last* Enumerable.Single* Enumerable.ElementAt* \
            Enumerable.MinBy Enumerable.MaxBy",
    copies: "ToArray FindAll GetRange Clone AsReadOnly GetEnumerator Enumerable.Where Enumerable.To* Enumerable.OrderBy* \
             Enumerable.Skip* Enumerable.Take* Enumerable.Reverse Enumerable.Distinct* Enumerable.Concat Enumerable.OfType",
    readers: "Enumerable.* MemoryExtensions.Contains* ToString ToImmutable* ToFrozen* Equals GetHashCode GetType CompareTo \
              Contains* *IndexOf Find* Exists TrueForAll ForEach BinarySearch CopyTo ConvertAll TryGetValue TryPeek \
              Is* Overlaps SetEquals GetLength TrimExcess",
    writing: "Array.Sort#01 Array.Clear Array.Fill Array.Reverse Array.Copy#12 Buffer.BlockCopy#2 CopyTo Shuffle NextBytes",
    viewing: "CollectionsMarshal.AsSpan",
    copying: "List.#ctor HashSet.#ctor Dictionary.#ctor Queue.#ctor Stack.#ctor",
    reading: "Volatile.Read Interlocked.Read Console.* String.* Math.* Monitor.* Assert.* Enumerable.* Array.* JsonSerializer.* \
              StringBuilder.* ArgumentNullException.* AddRange UnionWith nameof ReferenceEquals Write WriteLine",
};

static GO: Library = Library {
    plain: "bool byte rune string error int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64 \
            struct Duration Time",
    containers: "map chan Map Pointer Value List",
    counters: "Bool Int32 Int64 Uint32 Uint64 WaitGroup Builder Buffer",
    mutators: "Add And Clear CompareAnd* Delete Done Init Insert* LoadAndDelete LoadOrStore Move* Or Push* Remove Reset Set* \
               Store Swap Truncate Write*",
    views: "",
    parts: "Load Front Back Next Prev",
    copies: "",
    readers: "Len Cap String Bytes Range Cmp Sign Equal Before After IsZero Wait Lock Unlock RLock RUnlock",
    writing: "clear close copy delete sort.Slice* sort.Sort sort.Stable sort.Ints sort.Strings sort.Float64s slices.Sort* \
              slices.Reverse slices.Delete* slices.Insert slices.Compact* slices.Replace maps.Copy maps.DeleteFunc maps.Insert \
              heap.* Unmarshal#1 Decode",
    viewing: "append",
    copying: "slices.Clone slices.Values slices.All maps.Clone maps.Keys maps.Values maps.All",
    reading: "len cap min max string panic fmt.Sprint* fmt.Fprint* Fatal* slices.* maps.* sort.* strings.* bytes.* \
              reflect.DeepEqual atomic.Load* Marshal* Encode assert.* require.*",
};

static JAVA: Library = Library {
    plain: "boolean byte char short int long float double Boolean Byte Character Short Integer Long Float Double String \
            BigInteger BigDecimal Duration Instant LocalDate LocalDateTime UUID",
    containers: "*List *Map *Set *Queue *Deque Collection Stack Vector Optional AtomicReference",
    counters: "AtomicBoolean AtomicInteger* AtomicLong* LongAdder StringBuilder BitSet Semaphore CountDownLatch",
    mutators: "accumulate* acquire* add* append clear compareAnd* compute* countDown decrement* delete* drain* flip getAnd* \
               increment* insert lazySet merge offer* poll* pop push put* release remove* replace* reset retainAll reverse \
               set* sort take* tryAcquire updateAndGet weakCompareAndSet*",
    views: "iterator listIterator descending* keySet values entrySet subList subMap subSet headMap headSet tailMap tailSet \
            navigableKeySet reversed",
    parts: "get getOrDefault getFirst getLast getValue first* last* floor* ceiling* higher* lower* peek* element next previous \
            orElse*",
    copies: "stream parallelStream toArray clone",
    readers: "size length is* has* contains* indexOf lastIndexOf equals compareTo toString forEach ifPresent *Value getKey \
              getClass getCount getAcquire getPlain sum cardinality availablePermits remainingCapacity charAt substring \
              wait notify* await",
    writing: "Collections.sort Collections.shuffle Collections.reverse Collections.swap Collections.fill Collections.rotate \
              Collections.addAll Collections.copy Collections.replaceAll Arrays.sort Arrays.parallelSort Arrays.fill \
              Arrays.setAll System.arraycopy#2 drainTo toArray nextBytes",
    viewing: "requireNonNull Arrays.asList Collections.synchronized*",
    copying: "copyOf* Collections.unmodifiable* Arrays.stream ArrayList LinkedList ArrayDeque *HashSet TreeSet *HashMap TreeMap",
    reading: "Collections.* Arrays.* Objects.* String.* Math.* formatted append addAll putAll removeAll retainAll",
};

static PYTHON: Library = Library {
    plain: "int float bool str bytes complex frozenset Decimal Fraction datetime timedelta None Optional Final ClassVar len",
    containers: "list List dict Dict set Set deque Deque defaultdict DefaultDict OrderedDict Counter *Queue Mutable* tuple",
    counters: "bytearray Event *Semaphore",
    mutators: "add append* clear discard extend* insert move_to_end pop* put* get_nowait task_done acquire release remove \
               reverse rotate set setdefault sort subtract update *_update __set* __del* __iadd__",
    views: "",
    parts: "get __getitem__",
    copies: "copy keys values items most_common union difference intersection symmetric_difference",
    readers: "count index is* empty full qsize total wait startswith endswith *strip *split lower upper replace join format \
              encode decode find __len__ __contains__",
    writing: "heappop heappush* heapify heapreplace insort* shuffle setitem delitem next",
    viewing: "cast#1",
    copying: "list tuple set frozenset dict deque sorted reversed enumerate zip iter filter copy islice chain",
    reading: "len str repr bool int float abs round sum min max any all map range isinstance type id hash divmod deepcopy join \
              dump dumps pprint choice sample bisect* nsmallest nlargest math.* exception critical Counter extend update \
              union difference intersection is* *Error",
};

static RUST: Library = Library {
    plain: "bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 Duration Instant",
    containers: "Vec VecDeque *Map *Set BinaryHeap LinkedList Option Result",
    counters: "String",
    mutators: "append clear clone_from* compare_exchange* copy_from_slice copy_within dedup* drain* entry extend* fetch_* fill* \
               get_or_* insert* make_* pop* push* recv* remove* replace* resize* retain* reverse rotate_* send* set sort* \
               splice split_off store swap* take* truncate try_recv try_send update write_* *_assign",
    views: "unwrap* expect ok map_err into_inner as_ref as_deref as_slice clone upgrade iter values keys get first last front \
            back next enumerate rev zip skip filter find flatten or_insert* or_default and_modify get_ref",
    parts: "",
    copies: "",
    readers: "len is_* contains* load capacity to_* as_* cloned copied peek range *_key_value binary_search* starts_with \
              ends_with chars bytes lines split* trim* windows chunks concat join union difference intersection cmp \
              partial_cmp eq ne fmt hash min* max* sum count all any fold for_each map* and_then with inspect position \
              ok_or* checked_* saturating_* wrapping_* overflowing_* into reserve shrink_to_fit",
    writing: "swap#01 replace take write",
    viewing: "Arc.clone Rc.clone Arc.downgrade Rc.downgrade Some Ok wait wait_while wait_timeout*",
    copying: "",
    reading: "drop *_count ptr_eq field",
};

static TYPESCRIPT: Library = Library {
    plain: "number string boolean bigint symbol null undefined Readonly* readonly",
    containers: "Array Map Set WeakMap WeakSet Record",
    counters: "Date *8Array *16Array *32Array *64Array",
    mutators: "add clear copyWithin delete fill pop push reverse set* shift sort splice unshift",
    views: "subarray",
    parts: "get at find findLast",
    copies: "slice filter concat flat keys values entries toSorted toReversed toSpliced with",
    readers: "has* includes indexOf lastIndexOf findIndex findLastIndex some every forEach map flatMap reduce* join to* \
              valueOf getTime startsWith endsWith split trim",
    writing: "Object.assign Object.defineProperties Atomics.add Atomics.sub Atomics.store Atomics.exchange \
              Atomics.compareExchange Atomics.and Atomics.or Atomics.xor",
    viewing: "Object.freeze Promise.resolve",
    copying: "Array.from Object.values Object.entries Set Map concat",
    reading: "console.* JSON.* Math.* Object.* Array.isArray Atomics.load String Number Boolean structuredClone expect assert.* \
              has",
};
