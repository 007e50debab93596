//! Picks an encoding for a file that is not UTF-8 or UTF-16 and declares none. The pick always draws a warning.
//!
//! `chardetng` picks, but it needs more than the word or two of Chinese that a scene may hold. Released games in
//! Big5, GBK and Windows-1252 must go on reading as they did, so those three have the benefit of the doubt. That is
//! all that this file is for: the cure for any other misreading is to save as UTF-8.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, Encoding as Charset, GBK, ISO_8859_2, ISO_8859_4, ISO_8859_13, WINDOWS_1250, WINDOWS_1252,
    WINDOWS_1254, WINDOWS_1257, WINDOWS_1258,
};

/// More bytes than these add time and no certainty.
const SAMPLE: usize = 8192;

/// What games and everyday writing are full of, in both scripts.
const FREQUENT: &str = "的一是不了在人有我你他她它中大小上下左右前後后來来去到出入個个們们這这那和也就都好很要會会能可以\
    天地日月星球太陽阳光火水木金土山石河海雲云雨雪風风花草樹树林森葉叶田島岛城堡村屋房門门窗牆墙路橋桥洞塔台臺\
    飛飞機机車车船箭彈弹子炮砲槍枪劍剑刀盾弓兵王公主角勇者玩家敵敌怪物獸兽魔法鬼神英雄士\
    貓猫狗鳥鸟魚鱼龍龙馬马牛羊豬猪雞鸡兔蛇蟲虫熊虎鼠蛙頭头手腳脚身眼心血命力氣气\
    紅红黃黄藍蓝綠绿黑白色圓圆方形點点線线塊块板盒箱寶宝幣币鑰钥匙果\
    遊游戲戏開开始結结束關关卡分數数得時时間间生死勝胜敗败贏赢輸输按鍵键鈕钮選选單单第二三四五六七八九十\
    走跑跳動动轉转停打說说看請请歡欢迎世界場场景背圖图文字名新高長长速度道具\
    ，。、！？：；（）［］【】「」“”＝＋　０１２３４５６７８９";

/// `knows` accepts the names of keys and steps.
pub(super) fn guess(bytes: &[u8], knows: &dyn Fn(&str) -> bool) -> &'static Charset {
    // The second byte of a character is never below `0`, so this cuts none in two.
    let words = bytes.split(|&byte| byte < b'0').filter(|word| !word.is_ascii());
    let sample: Vec<u8> = words.flat_map(|word| word.iter().chain(b" ")).take(SAMPLE).copied().collect();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    let detected = detector.guess(None, Utf8Detection::Deny);

    let chinese =
        [GBK, BIG5].into_iter().filter_map(|charset| Some((fit(&sample, charset, knows)?, charset)));
    let other_latin =
        [WINDOWS_1250, WINDOWS_1254, WINDOWS_1257, WINDOWS_1258, ISO_8859_2, ISO_8859_4, ISO_8859_13];
    match chinese.max_by_key(|&(points, charset)| (points, charset == detected)) {
        Some((_, charset)) => charset,
        None if other_latin.contains(&detected) => WINDOWS_1252,
        None => detected,
    }
}

/// Whether text that is valid UTF-8 is so only by chance, as `图片 = a.png` is in GBK.
pub(super) fn is_gbk_by_its_names(text: &str, knows: &dyn Fn(&str) -> bool) -> bool {
    let letters = text.chars().filter(|letter| !letter.is_ascii()).count();
    letters > 0 && 3 * known_letters(&GBK.decode_without_bom_handling(text.as_bytes()).0, knows) >= letters
}

fn known_letters(text: &str, knows: &dyn Fn(&str) -> bool) -> usize {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter(|word| !word.is_ascii() && knows(word)).flat_map(str::chars).count()
}

/// How well the bytes read in Big5 or GBK; `None` if they hardly do.
fn fit(sample: &[u8], charset: &'static Charset, knows: &dyn Fn(&str) -> bool) -> Option<usize> {
    let (text, is_damaged) = charset.decode_without_bom_handling(sample);
    if is_damaged && sample.len() < SAMPLE {
        return None;
    }
    let known = known_letters(&text, knows);
    let letters: Vec<char> = text.chars().filter(|letter| !letter.is_ascii()).collect();
    let frequent = letters.iter().filter(|&&letter| FREQUENT.contains(letter)).count();
    let common = letters.iter().filter(|&&letter| is_common(letter, charset)).count();
    (known > 0 || 2 * common >= letters.len()).then_some(10 * known + 2 * common + frequent)
}

/// Both encodings keep their signs and their common characters in blocks of their own.
fn is_common(letter: char, charset: &'static Charset) -> bool {
    match *charset.encode(letter.encode_utf8(&mut [0; 4])).0 {
        _ if FREQUENT.contains(letter) => true,
        [0xa1..=0xa3, 0xa1..=0xfe] => true,
        [0xa4..=0xc6, _] if charset == BIG5 => true,
        [0xb0..=0xd7, 0xa1..=0xfe] => charset == GBK,
        _ => false,
    }
}
