//! Every kind of capture, for test_instrumentation.py. marked_sources.py says how to read the comments.

use formal_recorder as recorder;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::task::{Context, Waker};

struct State {
    // state free: guard=self.state
    free: i32,
    // state label: guard=self.state
    label: String,
}

struct Pool {
    state: Mutex<State>,
    id: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Big = 7,
}

#[derive(Debug, PartialEq)]
struct Id(i8);

#[derive(Debug, PartialEq)]
enum Row {
    Sized { kinds: BTreeSet<Kind>, next: Option<Id>, last: Option<Id> },
    Noted(&'static str, (char,), BTreeSet<u8>, f32),
}

#[derive(Debug, PartialEq)]
struct Job {
    size: u8,
    waited: std::time::Duration,
}

struct Table {
    // state rows:
    rows: BTreeMap<u8, [Row; 2]>,
    // state jobs: fields=size
    jobs: VecDeque<Job>,
}

impl Table {
    fn put(&mut self, key: u8, kind: Kind) {
        let sized = Row::Sized { kinds: [kind].into(), next: Some(Id(-1)), last: None };
        // step put: commit observe=rows,jobs parameters=b:key,a:kind,c:$call actor= operation=
        self.rows.insert(key, [sized, Row::Noted("a\",\\\n\u{7f}é", ('\'',), [].into(), 0.5)]);
        assert_eq!(self.jobs.len(), 1);
    }
}

fn shared() {
    // step shared: commit
    // also shared: commit
    fail(false);
}

impl State {
    fn reset(&mut self) {
        // step reset: commit observe=free
        self.free = 0
    }
}

impl Pool {
    fn take(&self, kind: Kind, count: i32, is_urgent: bool) {
        let mut state = self.state.lock().unwrap();
        // step take: invoke observe=free arguments=count,is_urgent actor=self.id operation=$call
        // step take: commit observe=free,label arguments=count,is_urgent operation=$call entity=kind~as~i64
        state.free -= count;
        assert!(is_urgent && kind as i32 == 7 && self.id == 5 && !state.label.is_empty());
    }
}

fn fail(should: bool) {
    if should {
        resume_unwind(Box::new("failed"));
    }
}

fn panics(work: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_err_and(|payload| payload.downcast_ref() == Some(&"failed"))
}

fn call(should_fail: bool) {
    // step call: fault; complete
    fail(should_fail);
}

fn parse(text: &str) -> Result<u8, std::num::ParseIntError> {
    // step parse: fault actor=text; commit actor=number
    let number: u8 = text.parse()?;
    // step tail: invoke; commit connection=2
    Ok(number)
}

async fn wait() {
    // step wait: fault operation=$call; commit
    std::future::pending::<()>().await;
}

struct Resource(u8, bool);

impl Resource {
    fn acquire(id: u8, fails_to_close: bool) -> Self {
        fail(id == 0);
        Self(id, fails_to_close)
    }

    #[cfg(moves)]
    fn forget(self) {
        std::mem::forget(self)
    }
}

impl Drop for Resource {
    fn drop(&mut self) {
        // step closing: invoke actor=self.0
        fail(self.1);
    }
}

fn with(id: u8, body_fails: bool, close_fails: bool) {
    // step outer: cleanup
    let _outer = Resource::acquire(9, false);
    // step inner: cleanup entity=inner.0; fault
    let inner = Resource::acquire(id, close_fails);
    assert_eq!(inner.0, id);
    fail(body_fails);
}

#[cfg(moves)]
fn forgets() {
    // step forgotten: cleanup
    let resource = Resource::acquire(1, false);
    resource.forget();
}

fn mark(who: &str) {
    // step mark: commit actor=who hook=before
    assert_ne!(who, "");
}

fn hooked(who: &str) {
    // step hooked: invoke actor=who hook=after
    assert!(who.is_ascii());
}

fn everything() {
    let pool = Pool { state: Mutex::new(State { free: 3, label: "a\"\\\né😀".into() }), id: 5 };
    // expect take.invoke actor=5 operation="call:1" arguments=[2,true] free=3 guard=1
    // expect take.commit operation="call:1" entity=7 arguments=[2,true] free=1 label="a\"\\\né😀" guard=1
    pool.take(Kind::Big, 2, true);
    // expect reset.commit free=0 guard=1
    pool.state.lock().unwrap().reset();
    // expect reset.commit free=0 guard=2
    State { free: 1, label: String::new() }.reset();

    // expect call.complete; call.fault
    assert!(!panics(|| call(false)) && panics(|| call(true)));
    // expect parse.commit actor=4; tail.invoke; tail.commit connection=2; parse.fault actor="x"
    assert!(parse("4") == Ok(4) && parse("x").is_err());
    // expect wait.fault operation="call:2"
    let mut future = Box::pin(wait());
    assert!(future.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
    std::thread::scope(|scope| scope.spawn(|| future).join().map(drop).unwrap());

    // expect closing.invoke actor=1; inner.cleanup entity=1; closing.invoke actor=9; outer.cleanup
    with(1, false, false);
    // expect closing.invoke actor=2; inner.cleanup entity=2; closing.invoke actor=9; outer.cleanup
    assert!(panics(|| with(2, true, false)));
    // expect closing.invoke actor=3; inner.fault; closing.invoke actor=9; outer.cleanup
    assert!(panics(|| with(3, false, true)));
    // expect closing.invoke actor=9; outer.cleanup
    assert!(panics(|| with(0, false, false)));

    // expect mark.commit actor="relayed" causes=["outer"] thread=2; mark.commit actor="again" thread=2
    let first = recorder::capture_handoff();
    let relay = move || {
        recorder::accept_handoff(&first);
        recorder::capture_handoff()
    };
    let relayed = std::thread::spawn(relay).join().unwrap();
    let receive = move || {
        recorder::accept_handoff(&relayed);
        ["relayed", "again"].map(mark)
    };
    std::thread::spawn(receive).join().unwrap();

    // expect hooked.invoke actor="w"; mark.commit actor="t::hooked/invoke/w"; call.complete; mark.commit actor="m"
    recorder::set_hook(|step, point, actor| match (step, actor) {
        ("t::hooked", _) => mark(&format!("{step}/{point}/{actor}")),
        (_, "m") => call(false),
        _ => {}
    });
    hooked("w");
    mark("m");

    // expect put.commit actor=null operation=null arguments=["Big",1,"call:3"] guard=3 jobs=[{"size":4}]
    // and rows={"#map":[[1,[{"tag":"Sized","value":{"kinds":{"#set":["Big"]},"next":-1,"last":null}},{"tag":"Noted","value":["a\",\\\n\u007fé",["'"],[],{"#unserializable":"0.5"}]}]]]}
    let mut table = Box::new(Table { rows: [].into(), jobs: [Job { size: 4, waited: Default::default() }].into() });
    table.put(1, Kind::Big);
}

fn main() -> std::io::Result<()> {
    match std::env::args().nth(1).as_deref() {
        None => everything(),
        Some("unused_handoff") => {
            mark("a");
            recorder::accept_handoff(&recorder::capture_handoff());
        }
        Some("late_event") => {
            mark("a");
            recorder::complete()?;
            mark("b");
            return Ok(());
        }
        Some("several") => {
            mark("a");
            shared();
            let handoff = recorder::capture_handoff();
            let receive = move || {
                recorder::accept_handoff(&handoff);
                mark("relayed");
                shared();
            };
            std::thread::spawn(receive).join().unwrap();
        }
        Some("failed_hook") => {
            mark("a");
            recorder::set_hook(|_, _, _| panic!("failed"));
            assert!(std::panic::catch_unwind(|| mark("b")).is_err());
        }
        Some("killed") => {
            mark("a");
            eprintln!("ready");
            std::thread::sleep(std::time::Duration::from_secs(100));
        }
        Some(_) => {}
    }
    eprintln!("line {}", line!());
    recorder::complete()
}
