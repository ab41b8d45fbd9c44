//! What one Bazel command did, gathered from its build events.

use crate::events::{self, Event, File, FileSet, Name, TestResult, as_meant};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

#[derive(Default)]
pub struct Invocation {
    pub started: Option<events::Started>,
    pub exec_root: PathBuf,
    pub finished: Option<events::Finished>,
    /// Whether the stream's last event arrived.
    pub is_whole: bool,
    /// By label.
    pub targets: BTreeMap<String, BuiltTarget>,
    file_sets: HashMap<String, FileSet>,
    bin_directories: HashMap<String, String>,
}

#[derive(Default)]
pub struct BuiltTarget {
    /// Such as `tla_check_test`. Empty if the target could not be analysed.
    pub rule: String,
    pub is_built: bool,
    pub has_failed: bool,
    /// It does not fit the platform.
    pub is_skipped: bool,
    /// By run and shard, the number and the result of the last attempt. One that was announced and never came is empty.
    pub tests: BTreeMap<(i32, i32), (i32, TestResult)>,
    configuration: String,
    groups: HashMap<String, Vec<Name>>,
}

impl Invocation {
    pub fn add(&mut self, event: Event) {
        self.is_whole |= event.last_message;
        self.started = self.started.take().or(event.started);
        self.finished = self.finished.take().or(event.finished);
        if let Some(workspace) = event.workspace_info {
            self.exec_root = as_meant(&workspace.local_exec_root).into();
        }
        let id = event.id.unwrap_or_default();
        if let (Some(name), Some(set)) = (id.named_set, event.named_set_of_files) {
            self.file_sets.insert(name.id, set);
        }
        if let (Some(name), Some(mut configuration)) = (id.configuration, event.configuration) {
            self.bin_directories.extend(configuration.make_variable.remove("BINDIR").map(|path| (name.id, path)));
        }
        if let (Some(id), Some(result)) = (id.test_result, event.test_result) {
            let target = self.targets.entry(as_meant(&id.label)).or_default();
            target.configuration = id.configuration.unwrap_or_default().id;
            let last = target.tests.entry((id.run, id.shard)).or_default();
            if id.attempt >= last.0 {
                *last = (id.attempt, result);
            }
        }
        let Some(id) = id.target_configured.or(id.target_completed) else { return };
        let target = self.targets.entry(as_meant(&id.label)).or_default();
        if !id.aspect.is_empty() {
            let groups = event.completed.into_iter().flat_map(|completed| completed.output_group);
            groups.for_each(|group| target.groups.entry(group.name).or_default().extend(group.file_sets));
            return;
        }
        if let Some(configured) = event.configured {
            configured.target_kind.trim_end_matches(" rule").clone_into(&mut target.rule);
        }
        if let Some(aborted) = event.aborted {
            target.is_skipped = aborted.reason == events::SKIPPED;
            target.has_failed = !target.is_skipped;
        }
        if let Some(completed) = event.completed {
            for announced in event.children.into_iter().filter_map(|child| child.test_result) {
                target.tests.entry((announced.run, announced.shard)).or_default();
            }
            (target.is_built, target.has_failed) = (completed.success, !completed.success);
            target.configuration = id.configuration.unwrap_or_default().id;
            target.groups.extend(completed.output_group.into_iter().map(|group| (group.name, group.file_sets)));
        }
    }

    /// The files of one of a target's output groups. That of its plain outputs is `default`.
    pub fn files<'a>(&'a self, target: &'a BuiltTarget, group: &str) -> Vec<&'a File> {
        let mut pending: Vec<_> = target.groups.get(group).into_iter().flatten().collect();
        let (mut seen, mut files) = (HashSet::new(), Vec::new());
        while let Some(name) = pending.pop() {
            if let Some(set) = self.file_sets.get(&name.id).filter(|_| seen.insert(&name.id)) {
                files.extend(&set.files);
                pending.extend(&set.file_sets);
            }
        }
        files
    }

    /// Where those files are on this machine.
    pub fn paths(&self, target: &BuiltTarget, group: &str) -> Vec<PathBuf> {
        self.files(target, group).iter().map(|file| self.exec_root.join(file.exec_path())).collect()
    }

    /// The `bazel-testlogs` of a target's configuration.
    pub fn test_logs(&self, target: &BuiltTarget) -> Option<PathBuf> {
        Some(self.exec_root.join(self.bin_directories.get(&target.configuration)?).with_file_name("testlogs"))
    }
}
