//! What must hold of every row of the key table.

use super::{Key, KeyGroup, Mark};
use crate::script::{Holder, Kind, Spellings, Vocabulary, choose};

#[test]
fn every_default_is_a_value_of_its_kind() {
    let vocabulary = Vocabulary::new(super::KEYS);
    for row in super::KEYS.iter().filter(|row| !row.default.is_empty()) {
        assert!(vocabulary.constant(row.default, row.kind).is_some(), "{}", row.names.first());
    }
}

#[test]
fn no_spelling_names_two_keys_or_two_choices() {
    for &key in Key::ALL {
        let row = key.declaration();
        for spelling in row.names.all() {
            let mut owners =
                Key::ALL.iter().filter(|other| other.declaration().names.all().any(|it| it == spelling));
            assert_eq!((owners.next(), owners.next()), (Some(&key), None), "{spelling}");
        }
        for (at, word) in row.kind.words().iter().enumerate() {
            for spelling in Spellings(word).all() {
                assert_eq!(choose(row.kind.words(), spelling), Some(at), "{key:?} = {spelling}");
            }
        }
    }
}

#[test]
fn the_columns_of_a_row_agree() {
    for &key in Key::ALL {
        let row = key.declaration();
        if key.group() == KeyGroup::Stage {
            assert_eq!(row.holder, Holder::Stage, "{key:?}");
        }
        if key.has(Mark::Picture) {
            assert!(key.has(Mark::Shows) && matches!(row.kind, Kind::File(_)), "{key:?}");
        }
        // `Look` learns whether it is blank from the shared keys alone.
        assert!(!(key.has(Mark::Shows) && key.is_column()), "{key:?}");
    }
}
