//! A Build Event Service that takes in one `bazel test`. Other commands are answered, and ignored.

use super::event_file::MAX_EVENT_BYTES;
use super::publish_protocol::{
    LIFECYCLE_METHOD, LifecycleRequest, OrderedEvent, STREAM_METHOD, StreamId, StreamRequest, StreamResponse,
};
use anyhow::{Context, Result};
use bazel_client::Invocation;
use bazel_client::events::Event;
use hyper::body::Incoming;
use hyper::server::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::service::TowerToHyperService;
use prost::Message;
use std::convert::Infallible;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::server::Grpc;
use tonic::{Request, Response, Status, Streaming};
use tonic_prost::ProstCodec;
use tower::service_fn;

/// How long Bazel may take to reconnect, or to send its closing messages.
const GRACE: Duration = Duration::from_secs(5);
/// How long our last answer may take to leave.
const LINGER: Duration = Duration::from_millis(200);

enum Notice {
    Event(OrderedEvent),
    Lifecycle(OrderedEvent),
    StreamEnded(StreamId),
    Interrupted,
}

type Notices = UnboundedSender<Notice>;

/// Returns when that command has ended, when its stream stays broken, or when we are told to stop.
/// `on_ready` is called once a signal would still give a report.
pub fn listen(listener: std::net::TcpListener, on_ready: impl FnOnce()) -> Result<Invocation> {
    listener.set_nonblocking(true)?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().context("cannot start listening")?;
    runtime.block_on(async {
        let (notices, received) = mpsc::unbounded_channel();
        forward_signals(&notices)?;
        tokio::spawn(accept(TcpListener::from_std(listener)?, notices));
        on_ready();
        Ok(collect(received).await)
    })
}

fn forward_signals(notices: &Notices) -> std::io::Result<()> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_c()?];
    for (mut signal, notices) in signals.into_iter().zip(std::iter::repeat(notices.clone())) {
        tokio::spawn(async move { signal.recv().await.map(|()| notices.send(Notice::Interrupted)) });
    }
    Ok(())
}

async fn collect(mut notices: UnboundedReceiver<Notice>) -> Invocation {
    let mut invocation = Invocation::default();
    let (mut followed, mut next_number, mut deadline) = (None::<StreamId>, 1, None);
    loop {
        let notice = match deadline {
            Some(deadline) => tokio::time::timeout_at(deadline, notices.recv()).await.ok().flatten(),
            None => notices.recv().await,
        };
        let after = |wait| Some(tokio::time::Instant::now() + wait);
        match notice {
            None | Some(Notice::Interrupted) => return invocation,
            Some(Notice::StreamEnded(stream)) if followed.as_ref() == Some(&stream) => {
                deadline = deadline.or(after(GRACE))
            }
            Some(Notice::Lifecycle(OrderedEvent { stream_id: Some(stream), event: Some(envelope), .. })) => {
                let is_ours = followed.as_ref().is_some_and(|followed| followed.build_id == stream.build_id);
                if is_ours && envelope.build_finished.is_some() {
                    deadline = after(LINGER);
                }
            }
            Some(Notice::Event(OrderedEvent { stream_id, sequence_number, event: Some(envelope) })) => {
                let event = envelope.bazel_event.map(|any| Event::decode(&*any.value));
                let started = event.as_ref().and_then(|event| event.as_ref().ok()?.started.as_ref());
                if followed.is_none() && started.is_some_and(|started| matches!(&*started.command, "test" | "coverage"))
                {
                    (followed, next_number) = (stream_id.clone(), sequence_number);
                }
                if followed.is_none() || followed != stream_id {
                    continue;
                }
                deadline = None;
                // After reconnecting, Bazel repeats some. After a gap we take no more, and so the report is partial.
                if let (true, Ok(event)) = (sequence_number == next_number, event.transpose()) {
                    next_number += 1;
                    event.into_iter().for_each(|event| invocation.add(event));
                }
            }
            Some(_) => {}
        }
    }
}

async fn accept(listener: TcpListener, notices: Notices) {
    loop {
        let Ok((connection, _)) = listener.accept().await else {
            tokio::time::sleep(LINGER).await;
            continue;
        };
        let _ = connection.set_nodelay(true);
        let notices = notices.clone();
        let service = TowerToHyperService::new(service_fn(move |request| route(request, notices.clone())));
        tokio::spawn(http2::Builder::new(TokioExecutor::new()).serve_connection(TokioIo::new(connection), service));
    }
}

async fn route(
    request: hyper::Request<Incoming>,
    notices: Notices,
) -> Result<hyper::Response<tonic::body::Body>, Infallible> {
    Ok(match request.uri().path() {
        LIFECYCLE_METHOD => {
            let method = service_fn(|request: Request<LifecycleRequest>| {
                let _ = notices.send(Notice::Lifecycle(request.into_inner().build_event.unwrap_or_default()));
                std::future::ready(Ok::<_, Status>(Response::new(())))
            });
            Grpc::new(ProstCodec::default()).unary(method, request).await
        }
        STREAM_METHOD => {
            let method = service_fn(|request: Request<Streaming<StreamRequest>>| {
                let (answers, outgoing) = mpsc::unbounded_channel();
                tokio::spawn(acknowledge(request.into_inner(), answers, notices.clone()));
                std::future::ready(Ok::<_, Status>(Response::new(UnboundedReceiverStream::new(outgoing))))
            });
            Grpc::new(ProstCodec::default()).max_decoding_message_size(MAX_EVENT_BYTES).streaming(method, request).await
        }
        _ => Status::unimplemented("this is only a Build Event Service").into_http(),
    })
}

async fn acknowledge(
    mut requests: Streaming<StreamRequest>,
    answers: UnboundedSender<Result<StreamResponse, Status>>,
    notices: Notices,
) {
    let mut stream = None;
    // A send fails only when its receiver has gone, and then there is nobody to tell.
    while let Ok(Some(StreamRequest { ordered_build_event: Some(event) })) = requests.message().await {
        stream.clone_from(&event.stream_id);
        let answer = StreamResponse { stream_id: stream.clone(), sequence_number: event.sequence_number };
        let _ = (notices.send(Notice::Event(event)), answers.send(Ok(answer)));
    }
    let _ = notices.send(Notice::StreamEnded(stream.unwrap_or_default()));
}
