use apalache::explorer::{Error, Explorer, Loaded, Spec};
use apalache::server::Host;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener};
use std::time::{Duration, Instant};

/// Its servers count the steps of their one session.
struct Mock(Option<SocketAddr>);

fn serve(listener: &TcpListener) {
    let (mut steps, mut unanswered) = (0, Vec::new());
    for mut stream in listener.incoming().flatten() {
        let mut reader = BufReader::new(&stream);
        let head: Vec<_> = (&mut reader).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap().parse().unwrap();
        let request: Value = serde_json::from_reader(reader.take(length)).unwrap();
        let counts =
            json!({"initTransitions": [0], "nextTransitions": [0, 1], "stateInvariants": [], "actionInvariants": []});
        let response = match (request["method"].as_str().unwrap(), request["params"]["sessionId"].as_str()) {
            ("loadSpec", None) if request["params"]["sources"] == json!(["w6k="]) => {
                json!({"result": {"sessionId": "1", "specParameters": counts}})
            }
            ("nextStep", Some("1")) => {
                steps += 1;
                json!({"result": {"newStepNo": steps}})
            }
            ("fail", _) => {
                write!(stream, "HTTP/1.1 500 Server Error\r\n\r\n{}", json!({"result": {}})).unwrap();
                continue;
            }
            ("die", _) => return,
            ("hang", _) => {
                unanswered.push(stream);
                continue;
            }
            _ => json!({"error": {"code": -32601, "message": "no such thing"}}),
        };
        write!(stream, "HTTP/1.1 200 OK\r\n\r\n{response}").unwrap();
    }
}

impl Host for Mock {
    fn address(&mut self, _: Instant) -> anyhow::Result<SocketAddr> {
        if self.0.is_none() {
            let listener = TcpListener::bind("127.0.0.1:0")?;
            self.0 = Some(listener.local_addr()?);
            std::thread::spawn(move || serve(&listener));
        }
        Ok(self.0.unwrap())
    }

    fn stop(&mut self) -> String {
        self.0 = None;
        "last words".to_owned()
    }
}

#[test]
fn a_session_outlives_refusals_deaths_and_hangs() {
    let mut explorer = Explorer::new(Box::new(Mock(None)), Duration::from_secs(3));
    let loaded =
        explorer.load(&Spec { sources: &["é".to_owned()], init: "I", next: "N", invariants: &[], exports: &[] });
    assert_eq!(
        loaded,
        Ok(Loaded { init_transitions: 1, next_transitions: 2, state_invariants: 0, action_invariants: 0 })
    );
    let faults = [
        ("unknown", Error::Refused("no such thing".into())),
        ("fail", Error::Lost("its HTTP status is 500 Server Error\nlast words".into())),
        ("die", Error::Lost("its HTTP status is 503 Server did not provide a status line\nlast words".into())),
        ("hang", Error::Lost("the timeout of the request was reached\nlast words".into())),
    ];
    for ((method, error), steps) in faults.into_iter().zip(1..) {
        assert_eq!(explorer.call(method, json!({})), Err(error));
        assert_eq!(explorer.ask("nextStep", json!({}), "newStepNo"), Ok(json!(steps)));
    }
}
