use std::fmt;

/// The result of anything that reads what a user wrote.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What is wrong with some input, and where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The file, sample or flag at fault.
    pub source: Option<String>,
    /// The line in it, from 1.
    pub line: Option<usize>,
    /// The key at fault, such as `params.walk.speed`.
    pub key: Option<String>,
    /// The cause.
    pub message: String,
    /// What was probably meant.
    pub suggestion: Option<String>,
}

impl Error {
    /// An error with only a cause.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// `name` is not one of the `known` things of kind `what`. Suggests the nearest, or lists them.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        let suggestion = nearest(name, known.iter().copied());
        let listing = match (&suggestion, known.len()) {
            (None, 1..=24) => format!(" (known: {})", known.join(", ")),
            _ => String::new(),
        };
        Self { suggestion, ..Self::new(format!("unknown {what} `{name}`{listing}")) }
    }

    /// The same, where names are many and alike, so it lists the nearest few.
    pub fn unknown_among_many<'a>(
        what: &str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        let wanted = name.to_lowercase();
        let likeness = |candidate: &str| {
            let candidate = candidate.to_lowercase();
            let shared = strsim::sorensen_dice(&wanted, &candidate);
            shared + strsim::normalized_damerau_levenshtein(&wanted, &candidate)
        };
        let mut known: Vec<_> = known.map(|candidate| (likeness(candidate), candidate)).collect();
        known.sort_by(|a, b| b.0.total_cmp(&a.0));
        let near: Vec<_> = known.iter().take(5).map(|(_, name)| format!("`{name}`")).collect();
        let listing = if near.is_empty() { "none".to_owned() } else { near.join(", ") };
        Self::new(format!("unknown {what} `{name}` (nearest: {listing})"))
    }

    /// Suggests the one of `known` that `name` is a likely slip for, unless it has a suggestion.
    #[must_use]
    pub fn or_suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let suggestion = self.suggestion.or_else(|| nearest(name, known.into_iter()));
        Self { suggestion, ..self }
    }

    /// Names the file or flag at fault, in place of any that was named before.
    #[must_use]
    pub fn in_source(self, source: impl fmt::Display) -> Self {
        Self { source: Some(source.to_string()), ..self }
    }

    /// Names the key at fault, such as `setup.rope`. An error in a scene gets its line from that.
    #[must_use]
    pub fn at_key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// Names the line of `text` that holds the byte at `offset`.
    #[must_use]
    pub fn at_offset(self, text: &str, offset: usize) -> Self {
        let newlines = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self { line: Some(newlines + 1), ..self }
    }
}

/// The candidate that `name` is a likely slip for. A dotted candidate also matches on its last part.
fn nearest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    let name = name.to_lowercase();
    let likeness = |candidate: &str| {
        let last = candidate.rsplit('.').next().unwrap_or(candidate);
        let score = |text| strsim::normalized_damerau_levenshtein(&name, text);
        score(candidate).max(0.95 * score(last))
    };
    let scored = candidates.map(|candidate| (likeness(candidate), candidate));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    (best.0 >= 0.6).then(|| best.1.to_owned())
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.source, self.line) {
            (Some(source), Some(line)) => write!(f, "{source}:{line}: ")?,
            (Some(source), None) => write!(f, "{source}: ")?,
            (None, _) => {}
        }
        if let Some(key) = &self.key {
            write!(f, "{key}: ")?;
        }
        write!(f, "{}", self.message)?;
        match &self.suggestion {
            Some(suggestion) => write!(f, "; did you mean `{suggestion}`?"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}
