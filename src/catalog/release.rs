//! ROCm release numbers, and the spans of them that facts hold for. The build script compiles this
//! file too.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release {
    pub major: u16,
    pub minor: u16,
}

impl FromStr for Release {
    type Err = String;

    /// Takes `6.3`, and `6.3.3` too: patch releases do not differ in the catalogue.
    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<u16>, _> = text.split('.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[major, minor] | &[major, minor, _]) => Ok(Self { major, minor }),
            _ => Err("a release is two numbers, such as 6.3".into()),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// One end of a span, and how sure we are of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Exact(Release),
    Inferred(Release),
    /// Seen only in development sources, later than the newest release that we know.
    Dev,
}

impl FromStr for Mark {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.strip_suffix('~') {
            _ if text == "dev" => Ok(Self::Dev),
            Some(inferred) => inferred.parse().map(Self::Inferred),
            None => text.parse().map(Self::Exact),
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(release) => write!(f, "{release}"),
            Self::Inferred(release) => write!(f, "about {release}"),
            Self::Dev => f.write_str("development sources"),
        }
    }
}

/// The releases that a fact holds for. An open end is unknown or still current.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub since: Option<Mark>,
    pub until: Option<Mark>,
}

/// Where a release lies against a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before(Mark),
    Within,
    After(Mark),
}

impl Span {
    /// Every numbered release counts as before `dev`: we cannot tell which will be the first.
    pub fn position(self, release: Release) -> Position {
        use Mark::{Dev, Exact, Inferred};
        match (self.since, self.until) {
            (Some(Dev), _) => Position::Before(Dev),
            (Some(mark @ (Exact(first) | Inferred(first))), _) if release < first => {
                Position::Before(mark)
            }
            (_, Some(mark @ (Exact(last) | Inferred(last)))) if release > last => {
                Position::After(mark)
            }
            _ => Position::Within,
        }
    }

    pub fn contains(self, release: Release) -> bool {
        self.position(release) == Position::Within
    }
}
