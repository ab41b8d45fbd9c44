//! What qualifies a result. Each caveat is a bound or a doubt, and its row in the table says which.

use diagnostics::Location;
use diagnostics::text::did_you_mean;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Declares the enum and its table together, so that no caveat can lack a row.
macro_rules! caveats {
    ($(
        $(#[doc = $meaning:literal])+
        $class:ident $name:literal $variant:ident $({ $($field:ident: $type:ty),+ })?
            => $sentence:literal $(, fix $remedy:literal)?;
    )*) => {
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub enum Caveat {
            $($(#[doc = $meaning])+ $variant $({ $($field: $type),+ })?,)*
        }

        pub const TABLE: &[super::Row] = &[$(super::Row {
            name: $name,
            class: super::Class::$class,
            meaning: concat!($($meaning),+),
            remedy: concat!($($remedy)?),
        },)*];

        impl Caveat {
            pub fn at(self, location: impl Into<Option<diagnostics::Location>>) -> super::Raised {
                super::Raised { location: location.into(), ..self.into() }
            }
        }

        impl From<Caveat> for super::Raised {
            fn from(caveat: Caveat) -> Self {
                match caveat {
                    $(Caveat::$variant $({ $($field),+ })? => Self::new($name, super::Class::$class, format!($sentence)),)*
                }
            }
        }
    };
}

mod table;

pub use table::{Caveat, TABLE};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// The claim is true as stated, and smaller than a reader may think. The check passes.
    Bound,
    /// The claim may be false, or is about another model. The check is incomplete, unless its target accepts this.
    Doubt,
}

pub struct Row {
    pub name: &'static str,
    pub class: Class,
    /// For the manual.
    pub meaning: &'static str,
    /// How to be rid of a doubt.
    pub remedy: &'static str,
}

/// Why `name` cannot be a key of `accept`.
pub fn refusal_to_accept(name: &str) -> Option<String> {
    let doubts = || TABLE.iter().filter(|row| row.class == Class::Doubt).map(|row| row.name);
    match TABLE.iter().find(|row| row.name == name) {
        Some(Row { class: Class::Doubt, .. }) => None,
        Some(_) => Some(format!("`accept` names {name}, which is a bound. A bound passes anyway, so remove it.")),
        None => Some(format!(
            "`accept` names {name}, which is no doubt.{} The doubts are: {}.",
            did_you_mean(name, doubts()),
            doubts().collect::<Vec<_>>().join(", ")
        )),
    }
}

/// A caveat of one run, as build actions hand it on and as `result.json` holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Raised {
    pub name: String,
    pub class: Class,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Only the policy sets it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub accepted: bool,
}

impl Raised {
    fn new(name: &str, class: Class, message: String) -> Self {
        Self { name: name.to_owned(), class, message, location: None, accepted: false }
    }

    /// Whether it stands in the way of a pass.
    pub fn is_open(&self) -> bool {
        self.class == Class::Doubt && !self.accepted
    }

    pub fn remedy(&self) -> &'static str {
        TABLE.iter().find(|row| row.name == self.name).map_or("", |row| row.remedy)
    }
}

impl fmt::Display for Raised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class {
            Class::Bound => f.write_str(&self.message),
            Class::Doubt if self.accepted => write!(f, "Accepted doubt `{}`: {}", self.name, self.message),
            Class::Doubt => write!(f, "Doubt `{}`: {}", self.name, self.message),
        }
    }
}
