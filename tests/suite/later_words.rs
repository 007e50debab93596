//! A built-in word that came after the first release changes no game that uses it as a name of its own.
//!
//! Each game here is played with each such word, and with a word that means nothing. The two must agree.

use std::collections::BTreeSet;

use paperstage::{Game, Input, MemoryFiles, Notice, Registry};

const NEUTRAL: &str = "qzx";

/// The first file of each is its scene. `WORD` stands for the word.
const GAMES: &[&[(&str, &str)]] = &[
    &[(
        "main.txt",
        "[vars]\nseen = []\n[a]\nvar.WORD = 3\nscript = set(WORD = WORD + 1), spawn(b, WORD = 7), \
         set(seen = [WORD, self.WORD, a.WORD])\n[b]\nactive = false\nvar.WORD = 0\nx = {WORD}",
    )],
    &[(
        "main.txt",
        "[vars]\nWORD = 3\n[a]\nscript = set(WORD = WORD * 2), set(x = WORD), WORD(4)\n[scripts]\nWORD(n) = set(y = n)",
    )],
    &[
        (
            "main.txt",
            "[WORD]\nx = 5\n[a]\nscript = set(x = WORD.x + self.WORD.x), with(WORD, set(y = 2))\n[a.WORD]\nx = 9\n[b]\nscript = look",
        ),
        ("scripts/a.rhai", "fn look() { this.x = this[\"WORD\"].x; }"),
    ],
    &[(
        "main.txt",
        "[vars]\nseen = []\n[a]\ntags = WORD\non message(WORD) = set(x = 1)\n[b]\nscript = tell(WORD), \
         set(seen = [count(WORD), a.attach == WORD]), log(WORD), destroy(WORD)\n\
         [scripts]\ntell(what) = send(what)",
    )],
    &[("main.toml", "[vars]\nbare = \"WORD\"\nadded = \"WORD + 1\"\ncall = \"WORD(1)\"\n")],
    &[
        ("main.txt", "[level]\nmap = m.tmx\n[slime]\nactive = false\n[a]\nx = {slime.WORD}"),
        (
            "m.tmx",
            r#"<map orientation="orthogonal" tilewidth="8" tileheight="8"><objectgroup><object id="1" type="slime">
            <properties><property name="WORD" type="int" value="7"/></properties></object></objectgroup></map>"#,
        ),
    ],
];

/// The English name of each entry in the reference.
fn words_in(reference: &str) -> BTreeSet<&str> {
    reference.lines().filter_map(|line| line.strip_prefix("### ")).collect()
}

/// The state after two ticks and what was logged, or the errors.
fn outcome(game: &[(&str, &str)], word: &str) -> String {
    let files = game
        .iter()
        .fold(MemoryFiles::new(), |files, (path, text)| files.with(path, text.replace("WORD", word)));
    match Game::load(files, game[0].0, Registry::new()) {
        Ok(mut game) => {
            (0..2).for_each(|_| game.tick(&Input::default()));
            let logged = game.take_notices().into_iter().filter(|notice| matches!(notice, Notice::Log(_)));
            format!("{} {:?}", game.state_json(), logged.collect::<Vec<_>>())
        }
        Err(problems) => format!("refused: {problems}"),
    }
}

#[test]
fn no_later_word_takes_the_place_of_an_authors_own() {
    let first = include_str!("../../src/script/first_words.rs");
    let first: BTreeSet<&str> =
        first.split('"').skip(1).step_by(2).flat_map(|list| list.split([' ', '\\', '\n'])).collect();
    let reference =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md")).unwrap();
    let later: Vec<&str> = words_in(&reference).difference(&first).copied().collect();
    assert!(later.contains(&"map_level") && !later.contains(&"speed"), "{later:?}");
    let mut differences = Vec::new();
    for (at, game) in GAMES.iter().enumerate() {
        let neutral = outcome(game, NEUTRAL);
        assert!(!neutral.starts_with("refused"), "game {at} {neutral}");
        for word in &later {
            let (found, wanted) = (outcome(game, word), neutral.replace(NEUTRAL, word));
            if found != wanted {
                differences.push(format!("`{word}` in game {at}:\n  found  {found}\n  wanted {wanted}"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
