//! The messages of `shai.cmdExecutor`, with the fields that we use.

use prost::Message;

pub const RUN_METHOD: &str = "/shai.cmdExecutor.CmdExecutor/run";
pub const PASS_FAILURE: i32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Parse = 0,
    Check = 1,
    Typecheck = 3,
}

#[derive(Clone, Message)]
pub struct Request {
    #[prost(int32, tag = "1")]
    pub command: i32,
    #[prost(string, tag = "2")]
    pub config: String,
}

/// It has one of the two.
#[derive(Clone, Message)]
pub struct Response {
    #[prost(string, optional, tag = "1")]
    pub success: Option<String>,
    #[prost(message, optional, tag = "2")]
    pub failure: Option<Failure>,
}

#[derive(Clone, Message)]
pub struct Failure {
    #[prost(int32, tag = "1")]
    pub kind: i32,
    /// JSON
    #[prost(string, tag = "2")]
    pub data: String,
}
