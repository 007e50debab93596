//! Tells UTF-8, Big5, GBK and Windows-1252 apart, in files that may hold only a word or two beyond ASCII.
//!
//! Each reading earns points: many for the names of keys and steps, a few for each common character.
//! A character's points are in proportion to its bytes, so that the totals compare.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding as Charset, GBK, UTF_8, WINDOWS_1252};

/// More bytes than these add time and no certainty.
const SAMPLE: usize = 8192;

/// For each character of a known name.
const KNOWN: i32 = 20;
const FREQUENT: i32 = 6;
const COMMON: i32 = 4;
const RARE: i32 = -6;
const INVALID: i32 = -20;

/// Characters that games and everyday writing are full of, in both scripts.
const FREQUENT_CHARACTERS: &str = "的一是不了在人有我你他她它中大小上下左右前後后來来去到出入個个們们這这那和也就都好很要會会能可以\
    天地日月星球太陽阳光火水木金土山石河海雲云雨雪風风花草樹树林森葉叶田島岛城堡村屋房門门窗牆墙路橋桥洞塔台臺\
    飛飞機机車车船箭彈弹子炮砲槍枪劍剑刀盾弓兵王公主角勇者玩家敵敌怪物獸兽魔法鬼神英雄士\
    貓猫狗鳥鸟魚鱼龍龙馬马牛羊豬猪雞鸡兔蛇蟲虫熊虎鼠蛙頭头手腳脚身眼心血命力氣气\
    紅红黃黄藍蓝綠绿黑白色圓圆方形點点線线塊块板盒箱寶宝幣币鑰钥匙果\
    遊游戲戏開开始結结束關关卡分數数得時时間间生死勝胜敗败贏赢輸输按鍵键鈕钮選选單单第二三四五六七八九十\
    走跑跳動动轉转停打說说看請请歡欢迎世界場场景背圖图文字名新高長长速度道具";
const FREQUENT_SIGNS: &str = "，。、！？：；（）［］【】「」“”＝＋　０１２３４５６７８９";

/// The likeliest encoding, and the next if the choice is in doubt.
pub(super) fn guess(
    bytes: &[u8],
    knows: &dyn Fn(&str) -> bool,
) -> (&'static Charset, Option<&'static Charset>) {
    let sample = sample(bytes);
    let is_utf8 = str::from_utf8(bytes).is_ok();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, true);
    let detected = detector.guess(None, Utf8Detection::Deny);
    let mut readings = [UTF_8, BIG5, GBK, WINDOWS_1252].map(|charset| {
        let text = charset.decode_without_bom_handling(&sample).0;
        let points = match charset {
            // Being valid UTF-8 by chance is unlikely, so only known names outweigh it.
            _ if charset == UTF_8 && is_utf8 => {
                FREQUENT * sample.iter().filter(|&&byte| byte >= 0xc0).count() as i32 + 2
            }
            _ if charset == UTF_8 => text.chars().map(damaged_utf8_points).sum(),
            _ if charset == WINDOWS_1252 => western_points(&sample),
            _ => chinese_points(&sample, charset),
        };
        (points + KNOWN * known_characters(&text, knows), charset)
    });
    readings.sort_by_key(|&(points, charset)| (-points, charset != detected));
    let [(best, charset), (second, rival), ..] = readings;
    let in_doubt = charset != UTF_8 && (best <= 0 || best - second < FREQUENT - COMMON);
    (charset, in_doubt.then_some(if best <= 0 && detected != charset { detected } else { rival }))
}

/// The stretches that are not plain ASCII. They are cut at signs that are never the second byte of a character.
fn sample(bytes: &[u8]) -> Vec<u8> {
    let mut sample = b"  ".to_vec();
    for word in bytes.split(|&byte| byte < b'0').filter(|word| !word.is_ascii()) {
        sample.extend(word.iter().take(SAMPLE));
        sample.extend(b"  ");
        if sample.len() > SAMPLE {
            break;
        }
    }
    sample
}

fn known_characters(text: &str, knows: &dyn Fn(&str) -> bool) -> i32 {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_ascii() && knows(word)).map(|word| word.chars().count() as i32).sum()
}

/// Text in UTF-8 with a stray byte should be reported as that, not read as nonsense in another encoding.
fn damaged_utf8_points(character: char) -> i32 {
    match character {
        '\u{fffd}' => RARE,
        '\u{2010}'..='\u{2026}' | '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}' => FREQUENT * 3 / 2,
        '\u{c0}'..='\u{ff}' => COMMON,
        _ => 0,
    }
}

/// Both Big5 and GBK keep their common characters in one block of codes.
fn chinese_points(mut bytes: &[u8], charset: &'static Charset) -> i32 {
    let mut points = 0;
    while let [lead, trail, ..] = *bytes {
        if lead.is_ascii() {
            bytes = &bytes[1..];
            continue;
        }
        let character = charset.decode_without_bom_handling_and_without_replacement(&bytes[..2]);
        points += match (character, charset == BIG5, u16::from_be_bytes([lead, trail])) {
            (None, ..) => INVALID,
            (Some(text), ..) if text.chars().all(is_frequent) => FREQUENT,
            (_, true, 0xa440..=0xc67e) => COMMON,
            (_, false, 0xb0a1..=0xd7f9) if trail > 0xa0 => COMMON,
            (_, true, 0xa140..=0xa3bf | 0xc940..=0xf9d5) => 0,
            (_, false, 0xa1a1..=0xa3fe | 0xd8a1..=0xf7fe) if trail > 0xa0 => 0,
            _ => RARE,
        };
        bytes = &bytes[2..];
    }
    points
}

fn is_frequent(character: char) -> bool {
    static ALL: LazyLock<BTreeSet<char>> =
        LazyLock::new(|| FREQUENT_CHARACTERS.chars().chain(FREQUENT_SIGNS.chars()).collect());
    ALL.contains(&character)
}

/// Western text has accents next to plain letters, and signs that stand alone.
fn western_points(bytes: &[u8]) -> i32 {
    let points = |around: &[u8]| {
        // A single letter beside it may be the second byte of a Chinese character.
        let follows_letter = around[0].is_ascii() && around[1].is_ascii_alphabetic();
        let in_word = follows_letter || around[3..].iter().all(u8::is_ascii_alphabetic);
        match around[2] {
            0..=0x7f => 0,
            0x80 | 0x85 | 0x91..=0x94 | 0x96 | 0x97 | 0xa0 => FREQUENT / 2,
            0xc0.. if in_word => FREQUENT / 2,
            0xa1 | 0xab | 0xbf if in_word => 1,
            0xdf.. if around[1] >= 0xdf && around[0].is_ascii_alphabetic() => 1,
            _ if around[1].is_ascii() && around[3] < b'@' => COMMON / 2,
            _ => -COMMON,
        }
    };
    bytes.windows(5).map(points).sum()
}
