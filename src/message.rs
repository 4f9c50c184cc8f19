//! Texts that are made before it is known in which language they will be shown.
//!
//! The code that finds an error knows nothing of the book. An author's build shows the error in English, and the
//! playground shows it to a reader in the book's language.

use std::fmt::Display;
use std::hash::{Hash, Hasher};

use crate::language::{Language, Translations};

/// A text that can be written in any language. Make one with [`message!`].
#[derive(Debug, Clone)]
pub(crate) enum Message {
    /// A text that is the same in every language, such as a name in the code, or a message that only authors get.
    Verbatim(String),
    /// A message of `locales/`, with the value of each of its placeholders.
    Translated(&'static Translations, Vec<Message>),
}

/// Makes a [`Message`] from a message of `locales/`. It is written like [`say!`](crate::language::say), but without a
/// language: `message!(compiler.not_a_type, code)`. A placeholder's value may itself be a `Message`.
macro_rules! message {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($section:ident . $key:ident $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::message::Message::translated(
            $crate::language::$section::$key {
                $($name: {
                    #[allow(unused_imports, reason = "the caller may have imported it already")]
                    use $crate::message::ToMessage as _;
                    message!(@value $name $($value)?).to_message()
                }),*
            }
            .with_values(),
        )
    };
}

pub(crate) use message;

impl Message {
    /// What [`message!`] expands to.
    pub(crate) fn translated<const N: usize>((translations, values): (&'static Translations, [Self; N])) -> Self {
        Self::Translated(translations, values.into())
    }

    pub(crate) fn say(&self, language: Language) -> String {
        match self {
            Self::Verbatim(text) => text.clone(),
            Self::Translated(translations, values) => {
                let values = Vec::from_iter(values.iter().map(|value| value.say(language)));
                translations.say(language, &Vec::from_iter(values.iter().map(|value| value as &dyn Display)))
            }
        }
    }

    pub(crate) fn english(&self) -> String {
        self.say(Language::En)
    }

    /// Whether the message says what Go's compiler says. A reader is shown its English wording too, to search for.
    pub(crate) fn is_compilers(&self) -> bool {
        matches!(self, Self::Translated(translations, _) if translations.section == "compiler")
    }
}

impl PartialEq for Message {
    fn eq(&self, other: &Self) -> bool {
        self.english() == other.english()
    }
}

impl Eq for Message {}

impl Hash for Message {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.english().hash(state);
    }
}

/// A [`Message`], or any value that is shown as it is. `Message` does not implement `Display`, so that `format!` can't
/// lose its translations.
pub(crate) trait ToMessage {
    fn to_message(&self) -> Message;
}

impl<T: Display + ?Sized> ToMessage for T {
    fn to_message(&self) -> Message {
        Message::Verbatim(self.to_string())
    }
}

impl ToMessage for Message {
    fn to_message(&self) -> Message {
        self.clone()
    }
}
