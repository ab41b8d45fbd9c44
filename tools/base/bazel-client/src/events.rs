//! The parts of Bazel's build events that we read. The same types decode the binary and the JSON form.

use serde::{Deserialize, Deserializer, de};

macro_rules! messages {
    ($($(#[$doc:meta])* $name:ident { $($body:tt)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, PartialEq, prost::Message, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($body)* }
    )*};
}

messages! {
    /// Of the payloads, one is set.
    Event {
        #[prost(message, optional, tag = "1")] pub id: Option<Id>,
        #[prost(message, repeated, tag = "2")] pub children: Vec<Id>,
        #[prost(bool, tag = "20")] pub last_message: bool,
        #[prost(message, optional, tag = "4")] pub aborted: Option<Aborted>,
        #[prost(message, optional, tag = "5")] pub started: Option<Started>,
        #[prost(message, optional, tag = "8")] pub completed: Option<Completed>,
        #[prost(message, optional, tag = "10")] pub test_result: Option<TestResult>,
        #[prost(message, optional, tag = "14")] pub finished: Option<Finished>,
        #[prost(message, optional, tag = "15")] pub named_set_of_files: Option<FileSet>,
        #[prost(message, optional, tag = "17")] pub configuration: Option<Configuration>,
        #[prost(message, optional, tag = "18")] pub configured: Option<Configured>,
        #[prost(message, optional, tag = "25")] pub workspace_info: Option<Workspace>,
    }
    Id {
        #[prost(message, optional, tag = "5")] pub target_completed: Option<TargetId>,
        #[prost(message, optional, tag = "8")] pub test_result: Option<TestId>,
        #[prost(message, optional, tag = "13")] pub named_set: Option<Name>,
        #[prost(message, optional, tag = "15")] pub configuration: Option<Name>,
        #[prost(message, optional, tag = "16")] pub target_configured: Option<TargetId>,
    }
    Name {
        #[prost(string, tag = "1")] pub id: String,
    }
    TargetId {
        #[prost(string, tag = "1")] pub label: String,
        #[prost(string, tag = "2")] pub aspect: String,
        #[prost(message, optional, tag = "3")] pub configuration: Option<Name>,
    }
    TestId {
        #[prost(string, tag = "1")] pub label: String,
        #[prost(int32, tag = "2")] pub run: i32,
        #[prost(int32, tag = "3")] pub shard: i32,
        #[prost(int32, tag = "4")] pub attempt: i32,
        #[prost(message, optional, tag = "5")] pub configuration: Option<Name>,
    }
    Aborted {
        #[prost(int32, tag = "1")] #[serde(deserialize_with = "abort_reason")] pub reason: i32,
        #[prost(string, tag = "2")] pub description: String,
    }
    Started {
        #[prost(string, tag = "1")] pub uuid: String,
        #[prost(int64, tag = "2")] #[serde(deserialize_with = "long")] pub start_time_millis: i64,
        #[prost(string, tag = "5")] pub command: String,
        #[prost(string, tag = "7")] pub workspace_directory: String,
    }
    Finished {
        #[prost(int64, tag = "2")] #[serde(deserialize_with = "long")] pub finish_time_millis: i64,
        #[prost(message, optional, tag = "3")] pub exit_code: Option<ExitCode>,
    }
    ExitCode {
        #[prost(string, tag = "1")] pub name: String,
    }
    Workspace {
        #[prost(string, tag = "1")] pub local_exec_root: String,
    }
    Configuration {
        #[prost(btree_map = "string, string", tag = "4")] pub make_variable: std::collections::BTreeMap<String, String>,
    }
    Configured {
        #[prost(string, tag = "1")] pub target_kind: String,
    }
    Completed {
        #[prost(bool, tag = "1")] pub success: bool,
        #[prost(message, repeated, tag = "2")] pub output_group: Vec<OutputGroup>,
    }
    OutputGroup {
        #[prost(string, tag = "1")] pub name: String,
        #[prost(message, repeated, tag = "3")] pub file_sets: Vec<Name>,
    }
    FileSet {
        #[prost(message, repeated, tag = "1")] pub files: Vec<File>,
        #[prost(message, repeated, tag = "2")] pub file_sets: Vec<Name>,
    }
    File {
        #[prost(string, tag = "1")] pub name: String,
        #[prost(string, tag = "2")] pub uri: String,
        #[prost(string, repeated, tag = "4")] pub path_prefix: Vec<String>,
        #[prost(string, tag = "5")] pub digest: String,
    }
    TestResult {
        #[prost(message, repeated, tag = "2")] pub test_action_output: Vec<File>,
        #[prost(int64, tag = "3")] #[serde(deserialize_with = "long")] pub test_attempt_duration_millis: i64,
        #[prost(bool, tag = "4")] pub cached_locally: bool,
        #[prost(int32, tag = "5")] #[serde(deserialize_with = "test_status")] pub status: i32,
        #[prost(message, optional, tag = "8")] pub execution_info: Option<Execution>,
    }
    Execution {
        #[prost(bool, tag = "6")] pub cached_remotely: bool,
    }
}

/// The names of `TestResult::status`, by number.
pub const TEST_STATUSES: [&str; 9] = [
    "NO_STATUS",
    "PASSED",
    "FLAKY",
    "TIMEOUT",
    "FAILED",
    "INCOMPLETE",
    "REMOTE_FAILURE",
    "FAILED_TO_BUILD",
    "TOOL_HALTED_BEFORE_TESTING",
];

/// The `Aborted::reason` of a target that does not fit the platform.
pub const SKIPPED: i32 = 7;

fn test_status<'de, D: Deserializer<'de>>(from: D) -> Result<i32, D::Error> {
    let name = String::deserialize(from)?;
    Ok(TEST_STATUSES.iter().position(|known| *known == name).unwrap_or(0) as i32)
}

fn abort_reason<'de, D: Deserializer<'de>>(from: D) -> Result<i32, D::Error> {
    Ok(if String::deserialize(from)? == "SKIPPED" { SKIPPED } else { 0 })
}

/// JSON has 64-bit numbers as strings.
fn long<'de, D: Deserializer<'de>>(from: D) -> Result<i64, D::Error> {
    String::deserialize(from)?.parse().map_err(de::Error::custom)
}

impl File {
    /// Its path from the execution root.
    pub fn exec_path(&self) -> String {
        as_meant(&self.path_prefix.iter().chain([&self.name]).map(String::as_str).collect::<Vec<_>>().join("/"))
    }
}

/// In a path or a label, Bazel may send each byte of UTF-8 as a character of its own.
pub fn as_meant(text: &str) -> String {
    let bytes = text.chars().map(|character| u8::try_from(character).ok()).collect::<Option<Vec<_>>>();
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_else(|| text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::as_meant;

    #[test]
    fn text_is_the_same_whether_or_not_it_came_as_bytes() {
        for text in ["/plain", "/josé", "/模型 é"] {
            let sent = String::from_iter(text.bytes().map(char::from));
            assert_eq!([as_meant(text), as_meant(&sent)], [text, text]);
        }
    }
}
