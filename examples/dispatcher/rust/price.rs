//! Answers the questions that Pricing.dfy is asked too.

fn main() -> std::io::Result<()> {
    formal_oracle::run(|inputs| Ok(dispatcher::price(inputs["bytes"].int()?).into()))
}
