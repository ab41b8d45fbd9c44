//! Counts the cases in a test framework's JUnit report.

/// What tests print is escaped, or else between these.
const NOT_MARKUP: [(&str, &str); 2] = [("![CDATA[", "]]>"), ("!--", "-->")];
/// GoogleTest and CTest mark a disabled case so, and may give it no `<skipped>`.
const NOT_RUN: [&str; 2] = ["status=\"notrun\"", "status=\"disabled\""];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cases {
    pub ran: u64,
    pub failed: u64,
    pub skipped: u64,
}

impl Cases {
    pub fn in_report(mut xml: &str) -> Self {
        let (mut cases, mut counts_as_run) = (Self::default(), false);
        while let Some((_, tag)) = xml.split_once('<') {
            xml = match NOT_MARKUP.iter().find(|(start, _)| tag.starts_with(start)) {
                Some((_, end)) => tag.split_once(end).map_or("", |(_, rest)| rest),
                None => tag,
            };
            let tag = tag.split('<').next().unwrap_or_default();
            match tag.split([' ', '\t', '\r', '\n', '/', '>']).next() {
                Some("testcase") => {
                    counts_as_run = !NOT_RUN.iter().any(|mark| tag.contains(mark));
                    *(if counts_as_run { &mut cases.ran } else { &mut cases.skipped }) += 1;
                }
                Some("skipped") if std::mem::take(&mut counts_as_run) => {
                    (cases.ran, cases.skipped) = (cases.ran - 1, cases.skipped + 1);
                }
                Some("failure" | "error") => cases.failed += 1,
                _ => {}
            }
        }
        cases
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_case_that_ran_counts_as_run() {
        for (xml, (ran, failed, skipped)) in [
            ("<testcase name='a'/><testcase><error/></testcase>", (2, 1, 0)),
            (r#"<testcase name="DISABLED_a" status="notrun" result="suppressed"/>"#, (0, 0, 1)),
            (r#"<testcase status="notrun"><skipped/></testcase><testcase status="run"/>"#, (1, 0, 1)),
            ("<testcase><skipped/><skipped/></testcase><testcase/>", (1, 0, 1)),
            ("<!-- <testcase/> --><out><![CDATA[<!-- <failure/>]]></out><testcases/>", (0, 0, 0)),
        ] {
            assert_eq!(Cases::in_report(xml), Cases { ran, failed, skipped }, "{xml}");
        }
    }
}
