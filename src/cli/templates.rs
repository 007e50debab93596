//! The games that `new` starts from: the project's own samples, moved so that each begins at `scenes/main.txt`.

use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub enum Template {
    Starter,
    Shooter,
    Platformer,
    Adventure,
    Sokoban,
    Breakout,
    Menus,
}

impl Template {
    fn sample(self) -> (&'static str, Embedded) {
        match self {
            Self::Starter => ("starter", STARTER),
            Self::Shooter => ("shooter", SHOOTER),
            Self::Platformer => ("platformer", PLATFORMER),
            Self::Adventure => ("adventure", ADVENTURE),
            Self::Sokoban => ("sokoban", SOKOBAN),
            Self::Breakout => ("breakout", BREAKOUT),
            Self::Menus => ("menus", MENUS),
        }
    }

    /// The ready-made screens, which the starter has at hand and `menus` shows in use.
    fn screens(self) -> Embedded {
        if matches!(self, Self::Starter | Self::Menus) { SCREENS } else { &[] }
    }

    /// Each file's path in the new game, and its contents.
    pub fn files(self) -> impl Iterator<Item = (String, Vec<u8>)> {
        let (name, own) = self.sample();
        // A sample's folder becomes `scenes`, so what it names outside that is one step nearer.
        let moved = move |text: &str| {
            text.replace(&format!("scenes/{name}/"), "scenes/")
                .replace(&format!("scenes/{name}.txt"), "scenes/main.txt")
                .replace("src/cli/", "tests/")
                .replace("../parts/", "parts/")
                .replace("../../assets/", "../assets/")
        };
        [own, self.screens(), COMMON, SETTINGS].into_iter().flatten().map(move |&(path, bytes)| {
            (
                moved(path),
                str::from_utf8(bytes).map_or_else(|_| bytes.to_vec(), |text| moved(text).into_bytes()),
            )
        })
    }
}

type Embedded = &'static [(&'static str, &'static [u8])];

macro_rules! embed {
    ($($path:literal,)*) => { &[$(($path, include_bytes!(concat!("../../", $path)))),*] };
}

const SETTINGS: Embedded = &[
    (".vscode/settings.json", include_bytes!("../../editors/settings/vscode.json")),
    (".helix/languages.toml", include_bytes!("../../editors/settings/helix.toml")),
];

const STARTER: Embedded = embed! {
    "scenes/starter.txt",
    "tests/starter.play",
};

const SHOOTER: Embedded = embed! {
    "assets/飛機.png",
    "scenes/shooter/main.txt",
    "scenes/shooter/勝利.txt",
    "scenes/shooter/失敗.txt",
    "scenes/shooter/星空.txt",
    "scenes/shooter/第一關.txt",
    "scenes/shooter/第二關.txt",
    "scenes/shooter/規則.txt",
    "tests/shooter-lost.play",
    "tests/shooter.play",
};

const PLATFORMER: Embedded = embed! {
    "assets/meadow/cast.png",
    "assets/meadow/earth.png",
    "assets/meadow/grass.png",
    "assets/meadow/lift.png",
    "assets/meadow/plank.png",
    "assets/meadow/slope.png",
    "assets/meadow/spikes.png",
    "scenes/platformer/level1.map",
    "scenes/platformer/level1.txt",
    "scenes/platformer/level2.map",
    "scenes/platformer/level2.txt",
    "scenes/platformer/lost.txt",
    "scenes/platformer/main.txt",
    "scenes/platformer/meadow.txt",
    "scenes/platformer/rules.txt",
    "scenes/platformer/won.txt",
    "tests/platformer-climb.play",
    "tests/platformer-lost.play",
    "tests/platformer.play",
};

const ADVENTURE: Embedded = embed! {
    "assets/doll/armour.png",
    "assets/doll/backpack.png",
    "assets/doll/body.png",
    "assets/doll/boots.png",
    "assets/doll/cape_behind.png",
    "assets/doll/cape_front.png",
    "assets/doll/flower.png",
    "assets/doll/hair_bunches.png",
    "assets/doll/hair_long.png",
    "assets/doll/hair_short.png",
    "assets/doll/helmet.png",
    "assets/doll/shorts.png",
    "assets/doll/straw_hat.png",
    "assets/doll/stripes.png",
    "assets/doll/sword.png",
    "assets/doll/trousers.png",
    "assets/doll/tunic.png",
    "assets/doll/wand.png",
    "assets/doll/wings.png",
    "assets/doll/wizard_hat.png",
    "assets/screens.csv",
    "assets/wuxia/arena.png",
    "assets/wuxia/bamboo_hat.png",
    "assets/wuxia/bandit_face.png",
    "assets/wuxia/blue_robe.png",
    "assets/wuxia/buns.png",
    "assets/wuxia/chest.png",
    "assets/wuxia/chief_face.png",
    "assets/wuxia/crane_robe.png",
    "assets/wuxia/dragon_sword.png",
    "assets/wuxia/flowing.png",
    "assets/wuxia/gold_crown.png",
    "assets/wuxia/granny_face.png",
    "assets/wuxia/green_robe.png",
    "assets/wuxia/grey_buns.png",
    "assets/wuxia/headband.png",
    "assets/wuxia/icons.png",
    "assets/wuxia/iron_fan.png",
    "assets/wuxia/iron_helmet.png",
    "assets/wuxia/iron_sword.png",
    "assets/wuxia/lingzhi.png",
    "assets/wuxia/master_face.png",
    "assets/wuxia/mei_face.png",
    "assets/wuxia/merchant_face.png",
    "assets/wuxia/mountains.png",
    "assets/wuxia/night_suit.png",
    "assets/wuxia/panel.png",
    "assets/wuxia/red_robe.png",
    "assets/wuxia/sabre.png",
    "assets/wuxia/sage.png",
    "assets/wuxia/scale_armour.png",
    "assets/wuxia/scholar_cap.png",
    "assets/wuxia/silk_robe.png",
    "assets/wuxia/spear.png",
    "assets/wuxia/staff.png",
    "assets/wuxia/tiles.png",
    "assets/wuxia/topknot.png",
    "assets/wuxia/tune.wav",
    "assets/wuxia/window.png",
    "assets/wuxia/wooden_sword.png",
    "scenes/adventure/battle.txt",
    "scenes/adventure/fort.tmx",
    "scenes/adventure/fort.txt",
    "scenes/adventure/items.csv",
    "scenes/adventure/main.txt",
    "scenes/adventure/people.csv",
    "scenes/adventure/people.txt",
    "scenes/adventure/quests.csv",
    "scenes/adventure/screen.txt",
    "scenes/adventure/strings.csv",
    "scenes/adventure/tiles.tsx",
    "scenes/adventure/village.tmx",
    "scenes/adventure/village.txt",
    "scenes/adventure/windows.txt",
    "scenes/adventure/world.txt",
    "scenes/parts/doll.txt",
    "scenes/parts/screens/buttons.txt",
    "scenes/parts/screens/options.txt",
    "scenes/parts/screens/pause.txt",
    "scenes/parts/screens/slots.txt",
    "scenes/parts/screens/style.txt",
    "scenes/parts/screens/title.txt",
    "scripts/adventure.talk",
    "tests/adventure-lost.play",
    "tests/adventure-mouse.play",
    "tests/adventure-pad.play",
    "tests/adventure-saved.play",
    "tests/adventure.play",
};

const SOKOBAN: Embedded = embed! {
    "scenes/sokoban.map",
    "scenes/sokoban.txt",
    "tests/sokoban.play",
};

const BREAKOUT: Embedded = embed! {
    "scenes/breakout.txt",
    "tests/breakout.play",
};

const MENUS: Embedded = embed! {
    "scenes/menus/common.txt",
    "scenes/menus/level.txt",
    "scenes/menus/main.txt",
    "tests/menus.play",
};

const SCREENS: Embedded = embed! {
    "assets/screens.csv",
    "scenes/parts/screens/buttons.txt",
    "scenes/parts/screens/options.txt",
    "scenes/parts/screens/pause.txt",
    "scenes/parts/screens/slots.txt",
    "scenes/parts/screens/style.txt",
    "scenes/parts/screens/title.txt",
    // It needs a scene `main` to go back to, which a new game has and the samples have not.
    "src/cli/screens.play",
};

const COMMON: Embedded = embed! {
    "assets/sounds/blip.wav",
    "assets/sounds/boom.wav",
    "assets/sounds/coin.wav",
    "assets/sounds/hit.wav",
    "assets/sounds/jump.wav",
    "assets/sounds/lose.wav",
    "assets/sounds/shot.wav",
    "assets/sounds/tune.wav",
    "assets/sounds/win.wav",
    "scripts/moves.txt",
};

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::engine::{Loader, Registry};
    use crate::host::desktop::Location;
    use crate::source::{Files, folder_of};

    /// A script may work out a file's name, so the folders of a sample's pictures and sounds count whole.
    #[test]
    fn each_template_lists_all_the_files_of_its_sample() {
        let project = Location::find(env!("CARGO_MANIFEST_DIR").as_ref()).unwrap();
        let loader = Loader::new(project.files(), Registry::new());
        let inside = |folder: &str| {
            let names = project.folder.list(folder).into_iter();
            let names = names.filter(|name| !name.starts_with('.') && !name.ends_with(['/', '~']));
            names.map(|name| format!("{folder}/{name}")).collect::<Vec<_>>()
        };
        for template in Template::value_variants() {
            let (name, own) = template.sample();
            let listed: BTreeSet<&str> =
                own.iter().chain(template.screens()).chain(COMMON).map(|(path, _)| *path).collect();
            let mut wanted = [inside(&format!("scenes/{name}")), inside("scripts")].concat();
            wanted.extend(
                inside("scenes").into_iter().filter(|path| path.starts_with(&format!("scenes/{name}."))),
            );
            if !template.screens().is_empty() {
                wanted.extend(
                    inside("scenes/parts/screens").into_iter().chain(["src/cli/screens.play".into()]),
                );
            }
            let is_its_test =
                |path: &String| path.starts_with(&format!("tests/{name}")) && path.ends_with(".play");
            wanted.extend(inside("tests").into_iter().filter(is_its_test));
            for scene in listed.iter().filter(|path| path.starts_with("scenes/") && path.ends_with(".txt")) {
                let loaded = loader.load(scene);
                let found = loaded.reads().files.iter().filter(|(_, fingerprint)| fingerprint.is_some());
                wanted.extend(found.map(|(path, _)| path.to_string()));
            }
            let art =
                listed.iter().map(|path| folder_of(path)).filter(|folder| folder.starts_with("assets/"));
            wanted.extend(art.flat_map(inside));
            // Every scene reads every talk, but a talk file belongs to the sample that it is named after.
            wanted.retain(|path| !path.ends_with(".talk") || *path == format!("scripts/{name}.talk"));
            let wanted: BTreeSet<&str> = wanted.iter().map(String::as_str).collect();
            assert_eq!(Vec::from_iter(wanted.symmetric_difference(&listed)), [&""; 0], "in `{name}`");
        }
    }
}
