//! Gets both ends of a binding, from a label or from plain files. Either way Bazel supplies the parsers.

use anyhow::{Context, Result, bail, ensure};
use bazel_client::Bazel;
use diagnostics::Diagnostic;
use link_resolver::model::{Model, ModelLanguage};
use link_resolver::request::{PlainFiles, Request, Settings, read_model};
use link_resolver::{Binding, repair, tla};
use link_table::Language;
use source_index::inputs::InputFile;
use source_index::{SourceSet, Sources};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};
use system::files;

#[derive(clap::Args)]
pub struct Target {
    /// A binding's label, or files: a TLA+ model, any modules that it imports from elsewhere, and the sources.
    #[arg(required = true, value_name = "LABEL|FILES")]
    target: Vec<String>,
    #[command(flatten)]
    plain: Plain,
    #[command(flatten)]
    bazel: Bazel,
}

/// What a label's attributes would say.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "With plain files")]
struct Plain {
    /// The first half of the link IDs.
    #[arg(long)]
    alias: Option<String>,
    /// A link that must exist. May be repeated, as may those below.
    #[arg(long, value_name = "ID")]
    required: Vec<String>,
    /// An action that no code stands for.
    #[arg(long, value_name = "NAME")]
    hidden_action: Vec<String>,
    /// A function whose calls the model leaves out.
    #[arg(long, value_name = "SYMBOL")]
    omission: Vec<String>,
    /// A doubt with which the binding may pass.
    #[arg(long, value_name = "DOUBT")]
    accept: Vec<String>,
    /// An assembly that the C# uses.
    #[arg(long, value_name = "DLL")]
    reference: Vec<PathBuf>,
    /// A preprocessor symbol of C#.
    #[arg(long, value_name = "SYMBOL")]
    define: Vec<String>,
    /// A C++ macro to read past.
    #[arg(long, value_name = "NAME")]
    ignored_macro: Vec<String>,
}

#[derive(Default)]
pub struct Project {
    pub settings: Settings,
    pub model: Model,
    /// Those of the model's diagnostics that are not about its comments.
    pub parser_diagnostics: Vec<Diagnostic>,
    /// The model's files that are in the user's workspace, by the paths that messages show.
    pub editable_files: BTreeMap<String, PathBuf>,
    pub sets: Vec<SourceSet>,
}

impl Project {
    pub fn source_errors(&self) -> Vec<Diagnostic> {
        self.sets.iter().flat_map(|set| set.errors.clone()).collect()
    }

    pub fn resolve<'a>(&'a self, model: &'a Model, sources: &'a Sources<'a>) -> Binding<'a> {
        Binding::resolve(&self.settings, model, sources, &self.source_errors())
    }
}

impl Target {
    pub fn binding(&self) -> Result<Project> {
        let project = self.read(true)?;
        ensure!(
            !project.model.files.is_empty(),
            "{} has no model. Give a binding's label, or a .tla file and sources.",
            self.target.join(" ")
        );
        Ok(project)
    }

    /// The label may also be a source_set's, and the files need no model.
    pub fn sources(&self) -> Result<Project> {
        self.read(false)
    }

    fn read(&self, with_model: bool) -> Result<Project> {
        let is_label = |text: &String| {
            text.starts_with("//") || text.starts_with([':', '@']) || (text.contains(':') && !Path::new(text).exists())
        };
        match &self.target[..] {
            [label] if is_label(label) => self.read_label(label),
            several if several.iter().any(is_label) => bail!("give one label, or only files."),
            _ => self.read_files(with_model),
        }
    }

    fn read_label(&self, label: &str) -> Result<Project> {
        ensure!(
            self.plain == Plain::default(),
            "with a label, its attributes apply. The flags that stand for them are for plain files."
        );
        let (outputs, mut project) =
            (self.bazel.outputs(Path::new("."), &[label], "formal_links")?, Project::default());
        let with_end = |end: &'static str| outputs.iter().filter(move |path| path.to_string_lossy().ends_with(end));
        project.sets = with_end(".sources.json").map(|path| SourceSet::read(path)).collect::<Result<_>>()?;
        ensure!(
            !project.sets.is_empty(),
            "{label} is not a binding or a source_set. A binding's label has no `_test`."
        );
        let path = match Vec::from_iter(with_end(".bind.json"))[..] {
            [] => return Ok(project),
            [only] => only,
            _ => bail!("{label} names several bindings. Give one."),
        };
        let mut written: serde_json::Value = files::read_json(path)?;
        let request: Request = serde_json::from_value(written["bind"]["inputs"].take())
            .context("cannot understand the binding's request")?;
        let built = |relative: &Path| {
            outputs
                .iter()
                .find(|each| each.ends_with(relative))
                .with_context(|| format!("Bazel did not build {}", relative.display()))
        };
        let outlines = request.outlines.iter().map(|path| built(path).cloned()).collect::<Result<Vec<_>>>()?;
        // A PlusCal model reaches the binding as a translated copy.
        let original = match (request.language, &outlines[..]) {
            (ModelLanguage::Tla, [outline]) => Some(files::read_json::<tla::Outline>(outline)?),
            _ => None,
        };
        let mut files = Vec::new();
        for file in request.files {
            let shown = original.as_ref().map_or(&file.shown, |outline| &outline.path).clone();
            let own = bazel_client::workspace()?.join(&shown);
            files.push(if !shown.starts_with("bazel-") && own.is_file() {
                project.editable_files.insert(shown.clone(), own.clone());
                InputFile { path: own, shown }
            } else {
                InputFile { path: built(&file.path)?.clone(), ..file }
            });
        }
        Ok(Project {
            settings: request.settings,
            model: read_model(request.language, &outlines, &files)?,
            parser_diagnostics: original.map(|outline| outline.diagnostics).unwrap_or_default(),
            ..project
        })
    }

    fn read_files(&self, with_model: bool) -> Result<Project> {
        let (mut modules, mut srcs) = (Vec::new(), Vec::new());
        for shown in &self.target {
            ensure!(Path::new(shown).is_file(), "{shown} is not a file.");
            for (extension, rule) in [(".dfy", "dafny_binding"), (".p", "p_binding"), (".qnt", "quint_binding")] {
                ensure!(
                    !shown.ends_with(extension),
                    "{shown} is read with its libraries. Give the label of its {rule}."
                );
            }
            let list = if shown.ends_with(".tla") { &mut modules } else { &mut srcs };
            list.push(InputFile { path: absolute(shown)?, shown: shown.clone() });
        }
        let (scratch, plain) = (tempfile::tempdir().context("cannot make a temporary directory")?, &self.plain);
        let has_csharp = srcs.iter().any(|file| Language::of_path(&file.shown) == Some(Language::Csharp));
        let asked = PlainFiles {
            module: modules.first().filter(|_| with_model).cloned(),
            imports: modules,
            srcs,
            references: plain.reference.iter().map(absolute).collect::<Result<_, _>>()?,
            defines: plain.define.clone(),
            ignored_macros: plain.ignored_macro.clone(),
            outline: scratch.path().join("outline.json"),
            index: scratch.path().join("index.json"),
        };
        let request = scratch.path().join("request.json");
        files::write_json(&request, &asked)?;
        self.run_reader(if has_csharp { "csharp" } else { "sources" }, &request)?;

        let mut project =
            Project { settings: self.settings(), sets: vec![SourceSet::read(&asked.index)?], ..Project::default() };
        if let Some(module) = asked.module {
            project.editable_files.insert(module.shown.clone(), module.path.clone());
            project.model = read_model(ModelLanguage::Tla, &[asked.outline], &[module])?;
        }
        Ok(project)
    }

    fn settings(&self) -> Settings {
        let (plain, mut words) = (&self.plain, Vec::from_iter(self.target.iter().map(|each| repair::quoted(each))));
        let references: Vec<_> = plain.reference.iter().map(|path| path.display().to_string()).collect();
        let needed = [
            ("alias", plain.alias.as_slice()),
            ("reference", &references),
            ("define", &plain.define),
            ("ignored-macro", &plain.ignored_macro),
        ];
        for (flag, values) in needed {
            words.extend(values.iter().map(|value| format!("--{flag} {}", repair::quoted(value))));
        }
        let without_reasons = |names: &[String]| names.iter().map(|name| (name.clone(), String::new())).collect();
        Settings {
            label: words.join(" "),
            alias: plain.alias.clone().unwrap_or_default(),
            required: plain.required.clone(),
            hidden_actions: without_reasons(&plain.hidden_action),
            omissions: without_reasons(&plain.omission),
            next: String::new(),
            accept: plain.accept.iter().cloned().collect(),
        }
    }

    fn run_reader(&self, name: &str, request: &Path) -> Result<()> {
        let program = std::env::var_os("FORMAL_BAZEL").unwrap_or_else(|| "bazel".into());
        let output = Command::new(&program)
            .arg("run")
            .args(self.bazel.flags())
            .args(["--noshow_progress", "--show_result=0", "--ui_event_filters=-info,-warning,-debug"])
            .args([&format!("@rules_formal//rules/readers:{name}"), "--"])
            .arg(request)
            .current_dir(
                bazel_client::workspace()
                    .context("the parsers come from rules_formal, so this must run in a workspace that has it")?,
            )
            .stdin(Stdio::null())
            .output()
            .with_context(|| format!("cannot run {} (FORMAL_BAZEL can name another Bazel)", program.display()))?;
        ensure!(output.status.success(), "cannot read the files:\n{}", String::from_utf8_lossy(&output.stderr).trim());
        Ok(())
    }
}
