//! The parts that we need of the messages of `google.devtools.build.v1.PublishBuildEvent`.

use prost::Message;

pub const LIFECYCLE_METHOD: &str = "/google.devtools.build.v1.PublishBuildEvent/PublishLifecycleEvent";
pub const STREAM_METHOD: &str = "/google.devtools.build.v1.PublishBuildEvent/PublishBuildToolEventStream";

#[derive(Message)]
pub struct LifecycleRequest {
    #[prost(message, optional, tag = "2")]
    pub build_event: Option<OrderedEvent>,
}

#[derive(Message)]
pub struct StreamRequest {
    #[prost(message, optional, tag = "4")]
    pub ordered_build_event: Option<OrderedEvent>,
}

#[derive(Message)]
pub struct StreamResponse {
    #[prost(message, optional, tag = "1")]
    pub stream_id: Option<StreamId>,
    #[prost(int64, tag = "2")]
    pub sequence_number: i64,
}

#[derive(Message)]
pub struct OrderedEvent {
    #[prost(message, optional, tag = "1")]
    pub stream_id: Option<StreamId>,
    #[prost(int64, tag = "2")]
    pub sequence_number: i64,
    #[prost(message, optional, tag = "3")]
    pub event: Option<Envelope>,
}

#[derive(Clone, PartialEq, Message)]
pub struct StreamId {
    #[prost(string, tag = "1")]
    pub build_id: String,
    #[prost(int32, tag = "3")]
    pub component: i32,
    #[prost(string, tag = "6")]
    pub invocation_id: String,
}

#[derive(Message)]
pub struct Envelope {
    #[prost(message, optional, tag = "55")]
    pub build_finished: Option<()>,
    #[prost(message, optional, tag = "60")]
    pub bazel_event: Option<Any>,
}

#[derive(Message)]
pub struct Any {
    #[prost(bytes = "vec", tag = "2")]
    pub value: Vec<u8>,
}
