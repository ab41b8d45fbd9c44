//! Counts the cases in a test framework's JUnit report.

use super::cases::Cases;
use anyhow::{Result, ensure};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use std::io::BufRead;

/// Some frameworks report these as failures, although the test could not do its work.
const BREAKDOWNS: [&str; 8] = [
    "ClassNotFoundException",
    "ExceptionInInitializerError",
    "FileNotFound",
    "ImportError",
    "ModuleNotFoundError",
    "NoClassDefFoundError",
    "OutOfMemoryError",
    "UnsatisfiedLinkError",
];

/// Of one case. A later one outweighs an earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Passed,
    Skipped,
    Broken,
    Failed,
}

/// Fails unless the report is whole.
pub fn read(xml: impl BufRead) -> Result<Cases> {
    let (mut reader, mut buffer) = (Reader::from_reader(xml), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let (mut cases, mut open, mut has_root) = (Cases::default(), 0_u64, false);
    let (mut case, mut is_stand_in) = (None, false);
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) => {
                (open, has_root) = (open + 1, true);
                if tag.local_name().as_ref() == b"testcase" {
                    // JUnit 4 makes this case up for a class that it cannot load.
                    (case, is_stand_in) = (Some(Outcome::Passed), attribute(&tag, "name")? == "initializationError");
                }
                match (outcome_of(&tag)?, &mut case) {
                    (Outcome::Failed, Some(case)) if is_stand_in => *case = Outcome::Broken,
                    (outcome, Some(case)) => *case = outcome.max(*case),
                    (outcome, None) => cases.broken += u64::from(outcome >= Outcome::Broken),
                }
            }
            Event::End(tag) => {
                open -= 1;
                if let Some(outcome) = case.take_if(|_| tag.local_name().as_ref() == b"testcase") {
                    *(if outcome == Outcome::Skipped { &mut cases.skipped } else { &mut cases.ran }) += 1;
                    cases.failed += u64::from(outcome == Outcome::Failed);
                    cases.broken += u64::from(outcome == Outcome::Broken);
                }
            }
            Event::Eof => break,
            _ => {}
        }
        buffer.clear();
    }
    ensure!(has_root && open == 0, "it is cut off");
    Ok(cases)
}

fn attribute(tag: &BytesStart, name: &str) -> Result<String> {
    Ok(tag.try_get_attribute(name)?.map(|each| String::from_utf8_lossy(&each.value).into_owned()).unwrap_or_default())
}

fn outcome_of(tag: &BytesStart) -> Result<Outcome> {
    Ok(match tag.local_name().as_ref() {
        // GoogleTest and CTest mark a disabled case so, and may give it no `<skipped>`.
        b"testcase" if ["notrun", "disabled"].contains(&&*attribute(tag, "status")?) => Outcome::Skipped,
        b"skipped" => Outcome::Skipped,
        b"error" => Outcome::Broken,
        b"failure" => {
            let (kind, message) = (attribute(tag, "type")?, attribute(tag, "message")?);
            let thrown = message.split(':').next().unwrap_or_default();
            let is_breakdown = BREAKDOWNS.iter().any(|name| kind.contains(name) || thrown.contains(name));
            // GoogleTest says where an exception escaped.
            let is_set_up = message.contains("thrown in SetUp") || message.contains("thrown in the test fixture");
            if is_breakdown || is_set_up { Outcome::Broken } else { Outcome::Failed }
        }
        _ => Outcome::Passed,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    const REPORT: &str = "<?xml version='1.0'?><s><testcase name='é'><failure>x</failure></testcase><testcase/></s>";

    #[test]
    fn only_a_case_that_ran_counts_as_run() {
        for (xml, (ran, failed, broken, skipped)) in [
            ("<testcase name='a'/><testcase><error/></testcase>", (2, 0, 1, 0)),
            ("<testcase><failure/><failure/><error/></testcase>", (1, 1, 0, 0)),
            ("<testcase><failure type='java.lang.NoClassDefFoundError'/></testcase>", (1, 0, 1, 0)),
            ("<testcase><failure message='ModuleNotFoundError: x'/></testcase>", (1, 0, 1, 0)),
            ("<testcase name='initializationError'><failure/></testcase><failure/>", (1, 0, 2, 0)),
            (r#"<testcase name="DISABLED_a" status = 'notrun' result="suppressed"/>"#, (0, 0, 0, 1)),
            (r#"<testcase status="notrun"><skipped/></testcase><testcase status="run"/>"#, (1, 0, 0, 1)),
            ("<!-- <testcase/> --><out><![CDATA[<!-- <failure/>]]>\u{1b}&lt;error></out>", (0, 0, 0, 0)),
        ] {
            let report = format!("\u{feff}<testsuite>{xml}</testsuite>\r\n");
            assert_eq!(read(report.as_bytes()).unwrap(), Cases { ran, failed, broken, skipped }, "{xml}");
        }
    }

    #[test]
    fn no_part_of_a_report_is_taken_for_all_of_it() {
        assert_eq!(read(REPORT.as_bytes()).unwrap().ran, 2);
        assert!((0..REPORT.len()).all(|end| read(&REPORT.as_bytes()[..end]).is_err()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_report_is_refused_or_gains_no_case(start in 0..80usize, length in 0..8usize, patch in "[<>/&'a ]{0,3}") {
            let mut damaged = REPORT.as_bytes().to_vec();
            damaged.splice(start..start + length, patch.bytes());
            prop_assert!(read(&damaged[..]).map_or(true, |cases| cases.ran <= 2 && cases.failed <= 1));
        }
    }
}
