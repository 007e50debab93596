//! The functions that ask about sight, routes and the cells of maps.

use super::{Declaration, Function, Kind, Parameter, Query};

pub fn declarations() -> Vec<(Function, Declaration)> {
    let query = |query, names, parameters: &[Parameter], help| {
        (
            Function::Query(query),
            Declaration { parameters: parameters.to_vec(), ..Declaration::command(names, help) },
        )
    };
    let who = |names| Parameter::new(names, Kind::Who, "").required();
    let (from, to, map) = (who("from 從 从 起點 起点"), who("to 到 終點 终点"), who("map 地圖 地图"));
    vec![
        query(
            Query::Sees,
            "sees 看得見 看得见 看見 看见",
            &[who("who 對象 对象")],
            "Whether no solid lies between this actor and another, the nearest with a tag, or a point.",
        ),
        query(
            Query::Ray,
            "ray 射線 射线",
            &[from.clone(), to.clone(), Parameter::new("tag 標籤 标签", Kind::Tag, "")],
            "The first thing on a line, as a record with `actor`, `position` and `normal`; or `none`.",
        ),
        query(
            Query::Route,
            "route 路線 路线",
            &[from, to],
            "The places to go to in turn on the shortest way round solids. It is empty if there is no way.",
        ),
        query(
            Query::CellAt,
            "cell_at 所在格",
            &[map.clone(), who("position 位置")],
            "The column and row of a map's cell at a point or an actor, as a vector.",
        ),
        query(
            Query::CellPosition,
            "cell_position 格子位置",
            &[
                map,
                Parameter::new("column 欄 列", Kind::Any, "").required(),
                Parameter::new("row 橫列 行", Kind::Number, ""),
            ],
            "The middle of a map's cell on the stage. The column and row may be one vector.",
        ),
    ]
}
