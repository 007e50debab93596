//! Columns, ids and rows.

use super::fixture;
use crate::ide;

const HEAD: &str = "[vars.const]\nitems = table(items.csv)\n[vars]\nhero = (atk = 1)\n";
const TABLE: &str = "\n--- assets/items.csv\nid,price,Max HP\nsword,120,\n«»red potion,15,50";

#[test]
fn columns_ids_and_fields_are_completed() {
    for (line, expected) in [
        ("[a]\nx = items.sword.‸", "id|price|max_hp"),
        ("[a]\nx = items.‸", "sword|\"red potion\""),
        ("[a]\nx = items[\"re‸", "sword|red potion"),
        ("[a]\ntext = Costs {items[name].pr‸} gold", "id|max_hp|price"),
        ("[a]\nscript = for(row in values(items), set(x = 1 + row.‸", "id|max_hp|price"),
        ("[a]\nvar.all = [row.‸ for row in values(items)]", "id|max_hp|price"),
        ("[scripts]\nfn cost(row) = row.‸\n[a]\nx = cost(items.sword)", "id|price|max_hp"),
        ("[a]\nscript = set(hero.‸)", "atk"),
    ] {
        let game = fixture(&format!("{HEAD}{line}{TABLE}"));
        let offered = ide::complete(&game.project, &game.path, game.at).1;
        assert_eq!(offered.iter().map(|it| &*it.text).collect::<Vec<_>>().join("|"), expected, "{line}");
    }
}

#[test]
fn an_id_shows_its_row_and_leads_to_it() {
    let game = fixture(&format!("{HEAD}[a]\nx = items[\"red p‸otion\"].price{TABLE}"));
    let page = ide::hover(&game.project, &game.path, game.at).unwrap().1;
    assert!(
        page.starts_with("row `red potion` of `assets/items.csv`") && page.contains("max hp = 50"),
        "{page}"
    );
    assert_eq!(ide::definitions(&game.project, &game.path, game.at), game.marked);
}

#[test]
fn a_tables_errors_are_in_its_own_file() {
    let game = fixture(&format!("{HEAD}--- assets/items.csv\nid,price\nsword,1\n«sword»,2"));
    let found: Vec<_> = game.project.findings().into_iter().map(|finding| finding.place).collect();
    assert_eq!(found, game.marked);
}
