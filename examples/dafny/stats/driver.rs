mod stats;

use formal_oracle::Value;

fn main() -> std::io::Result<()> {
    formal_oracle::run(|inputs| {
        Ok(match stats::summarize(&inputs["readings"].ints()?) {
            None => "Empty".into(),
            Some(stats::Summary { least, greatest, mean }) => Value::constructor(
                "Measured",
                [("least", least.into()), ("greatest", greatest.into()), ("mean", mean.into())],
            ),
        })
    })
}
