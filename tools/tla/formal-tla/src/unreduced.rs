//! A second, short search with no `VIEW` and no `SYMMETRY`. It finds what they hid, or shows that they hid nothing.

use anyhow::Result;
use harness::Exhibit;
use tla_model::model::Model;
use tla_syntax::config::Keyword;
use tlc::live_output::LOG_FILE;
use tlc::run::Setting;
use tlc::search::Search;
use verdicts::caveat::Caveat;
use verdicts::finding::Finding;

/// A view often hides a variable that grows for ever, so the search must end by itself.
const MAX_STATES: u64 = 10_000;

/// Amends the `finding` of a finished search. Returns a counterexample, if there now is one.
pub fn search_again(setting: &Setting, search: &Search, finding: &mut Finding) -> Result<Option<Exhibit>> {
    let Model { view, symmetry, .. } = setting.model;
    let reductions =
        [view.as_ref().map(|it| format!("view {it}")), symmetry.as_ref().map(|it| format!("symmetry {it}"))];
    let reductions = Vec::from_iter(reductions.into_iter().flatten()).join(" or the ");
    if reductions.is_empty() {
        return Ok(None);
    }
    let mut model = Model {
        view: None,
        symmetry: None,
        reachable: Vec::new(),
        must_fire: Vec::new(),
        postconditions: Vec::new(),
        ..setting.model.clone()
    };
    model
        .config
        .sections
        .retain(|keyword, _| ![Keyword::View, Keyword::Symmetry, Keyword::Postcondition].contains(keyword));
    let search = Search {
        workers: 1,
        max_states: Some(MAX_STATES),
        duration: None,
        counts: Default::default(),
        state_graph: false,
        ..search.clone()
    };
    let outputs = tempfile::tempdir_in(&setting.test.scratch)?;
    let mut second = Finding::default();
    let setting = Setting { model: &model, runtime: setting.runtime.clone(), ..*setting };
    let exhibit = setting.check_into(outputs.path(), &search, &mut second)?;

    if !second.violations.is_empty() {
        std::fs::copy(outputs.path().join(LOG_FILE), setting.test.outputs.join(LOG_FILE))?;
        let summary =
            format!("{} The {reductions} hides this, so the model was searched without it.", second.summary());
        (finding.properties, finding.metrics) = (second.properties, second.metrics);
        finding.caveats.clone_from(&model.caveats);
        finding.diagnostics.extend(second.diagnostics);
        finding.violate(second.violations, summary);
        return Ok(Some(exhibit));
    }
    if second.is_finished() {
        let (view, symmetry) = (view.clone().unwrap_or_default(), symmetry.clone().unwrap_or_default());
        let of_view = [Caveat::LivenessUnderView { view: view.clone() }, Caveat::MergedByView { view }];
        let settled = Vec::from_iter(of_view.into_iter().chain([Caveat::AssumedSymmetry { symmetry }]).map(Into::into));
        finding.caveats.retain(|caveat| !settled.contains(caveat));
        // Without them, a constraint may cut steps that it did not cut before.
        let news = second.caveats.into_iter().filter(|new| finding.caveats.iter().all(|old| old.name != new.name));
        finding.caveats.extend(Vec::from_iter(news));
    }
    Ok(None)
}
