//! The client against a mock server, which does what each request's `config` says.

use super::*;
use hyper::body::Incoming;
use hyper_util::service::TowerToHyperService;
use protocol::Failure;
use std::cell::Cell;
use std::convert::Infallible;
use std::rc::Rc;
use std::sync::Arc;
use tokio::sync::Notify;

struct Mock {
    address: Option<SocketAddr>,
    starts: Rc<Cell<u32>>,
}

async fn obey(request: Request, death: Arc<Notify>) -> Result<Response, Status> {
    let config: Value = serde_json::from_str(&request.config).unwrap();
    let failure =
        |kind| Ok(Response { success: None, failure: Some(Failure { kind, data: config["data"].to_string() }) });
    match config["do"].as_str() {
        Some("fail") => failure(0),
        Some("throw") => failure(1),
        Some("refuse") => Err(Status::invalid_argument("no paths")),
        Some("nothing") => Ok(Response::default()),
        Some(fate) => {
            (fate == "die").then(|| death.notify_one());
            std::future::pending().await
        }
        None => Ok(Response { success: Some(format!("{} {config}", request.command)), failure: None }),
    }
}

async fn serve(listener: std::net::TcpListener) {
    let (listener, death) = (tokio::net::TcpListener::from_std(listener).unwrap(), Arc::new(Notify::new()));
    let signal = death.clone();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let signal = signal.clone();
            let service = tower::service_fn(move |request: hyper::Request<Incoming>| {
                assert_eq!(request.uri().path(), RUN_METHOD);
                let signal = signal.clone();
                let method = tower::service_fn(move |request: tonic::Request<Request>| {
                    let answer = obey(request.into_inner(), signal.clone());
                    async { answer.await.map(tonic::Response::new) }
                });
                async {
                    Ok::<_, Infallible>(tonic::server::Grpc::new(ProstCodec::default()).unary(method, request).await)
                }
            });
            let builder = hyper::server::conn::http2::Builder::new(TokioExecutor::new());
            tokio::spawn(builder.serve_connection(TokioIo::new(stream), TowerToHyperService::new(service)));
        }
    });
    death.notified().await;
}

impl Host for Mock {
    fn address(&mut self, _: Instant) -> Result<SocketAddr> {
        if self.address.is_none() {
            let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
            listener.set_nonblocking(true)?;
            self.address = Some(listener.local_addr()?);
            self.starts.set(self.starts.get() + 1);
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            std::thread::spawn(move || runtime.block_on(serve(listener)));
        }
        Ok(self.address.unwrap())
    }

    fn stop(&mut self) -> String {
        self.address = None;
        "last words".to_owned()
    }
}

const PATIENT: Duration = Duration::from_secs(60);

fn client() -> (Client, Rc<Cell<u32>>) {
    let starts = Rc::new(Cell::new(0));
    (Client::new(Box::new(Mock { address: None, starts: starts.clone() })).unwrap(), starts)
}

#[test]
fn one_server_gives_every_kind_of_answer() {
    let (mut client, starts) = client();
    let check = Check { init: "I", next: "N", cinit: None, invariants: &["Safe"], length: 2 };
    let sent = json!({"source": source("M", &[]), "checker": {"init": "I", "next": "N", "inv": ["Safe"], "length": 2}});
    assert_eq!(client.check("M", &[], &check, PATIENT).unwrap(), Answer::Success(format!("1 {sent}")));

    let mut ask = |config| client.run(Command::Check, &config, PATIENT).unwrap();
    let failure = ask(json!({"do": "fail", "data": {"pass_name": "P", "exit_code": 12, "error_data": [1]}}));
    assert_eq!(failure, Answer::Failure { pass: "P".into(), exit_code: 12, data: json!([1]) });
    let thrown = ask(json!({"do": "throw", "data": {"msg": "m", "stack_trace": ["f"]}}));
    assert_eq!(thrown, Answer::Unexpected { message: "m".into(), stack_trace: vec!["f".into()] });
    assert_eq!(ask(json!({"do": "fail", "data": 7})), unexpected("7"));
    assert_eq!(ask(json!({"do": "refuse"})), unexpected("no paths"));
    assert_eq!(ask(json!({"do": "nothing"})), unexpected("the server's answer is empty"));
    assert_eq!(starts.get(), 1);
}

#[test]
fn a_server_that_hangs_or_dies_is_replaced() {
    let (mut client, starts) = client();
    let hung = client.run(Command::Check, &json!({"do": "hang"}), Duration::from_millis(50)).unwrap();
    assert_eq!(hung, Answer::TimedOut);
    let died = client.run(Command::Check, &json!({"do": "die"}), PATIENT).unwrap();
    assert!(matches!(&died, Answer::Died(cause) if cause.ends_with("last words")), "{died:?}");
    assert!(matches!(client.typecheck("M", &[], PATIENT).unwrap(), Answer::Success(_)));
    assert_eq!(starts.get(), 3);
}
