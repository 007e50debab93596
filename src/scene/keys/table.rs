//! The table of keys: one row for each key of an actor or of the stage.
//!
//! A row is `Variant: "spellings", holder, access, group[marks], kind, "default", "help";`. The checker, the
//! language server, the reference, the world and the view all ask the row, so nothing else lists keys by what
//! they do. `docs/extending.md` goes through adding one.

use super::choices::{Flip, GradientStyle, Persistence, Shape, Side, Sort, TrailStyle, Valign, WidgetKind};
use super::{KeyGroup, Mark};
use crate::assets::Align;
use crate::render::{Blend, Filter};
use crate::script::{Access, Choice, Effect, FileKind, Holder, KeyDeclaration, Kind, Spellings};

macro_rules! keys {
    ($($key:ident: $names:literal, $holder:ident, $access:ident, $group:ident[$($mark:ident),*], $kind:expr, $default:literal, $help:literal;)*) => {
        /// A key of an actor or of the stage.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Key { $($key,)* }

        impl Key {
            /// Every key, in the order of the table.
            pub const ALL: &[Self] = &[$(Self::$key,)*];

            /// Those that make one picture of an actor and its children.
            pub const EFFECTS: &[Self] = &[
                Self::Flatten, Self::Saturation, Self::Overlay, Self::Mask, Self::Blur, Self::Glow, Self::Shadow, Self::PictureOutline,
            ];

            #[inline]
            pub const fn group(self) -> KeyGroup {
                match self { $(Self::$key => KeyGroup::$group,)* }
            }

            /// Whether the key's row has this mark.
            #[inline]
            pub const fn has(self, mark: Mark) -> bool {
                let marks: u8 = match self { $(Self::$key => 0 $(| Mark::$mark as u8)*,)* };
                marks & mark as u8 != 0
            }
        }

        /// The declarations, in the order of [`Key`].
        pub const KEYS: &[KeyDeclaration] = &[$(KeyDeclaration {
            names: Spellings($names),
            holder: Holder::$holder,
            access: Access::$access,
            kind: $kind,
            default: $default,
            help: $help,
        },)*];
    };
}

keys! {
    X: "x 橫坐標 横坐标 橫座標", Actor, Free, Column[Plain], Kind::Distance, "0", "Pixels to the right of the parent.";
    Y: "y 縱坐標 纵坐标 縱座標", Actor, Free, Column[Plain], Kind::Distance, "0", "Pixels below the parent.";
    Position: "position 位置", Actor, Free, Column[Plain], Kind::Vector, "", "`x` and `y` together.";
    Rotation: "rotation 旋轉 旋转 角度", Actor, Free, Column[Plain], Kind::Angle, "0", "Degrees clockwise. Children turn with it.";
    Scale: "scale 縮放 缩放", Actor, Free, Column[Plain], Kind::Pair, "1", "Enlarges the actor and its children.";
    Flip: "flip 翻轉 翻转", Actor, Free, Column[Plain], Kind::Choice(Flip::WORDS), "none", "Mirrors the actor and its children.";
    Anchor: "anchor 錨點 锚点", Actor, Free, Look[Plain], Kind::Anchor, "center", "The part of the actor that stands at `x, y`, and that it turns round.";
    Width: "width 寬 宽 寬度 宽度", Both, Free, Column[Plain], Kind::Size, "", "An image is stretched to it, and a text wraps at it.";
    Height: "height 高 高度", Both, Free, Column[Plain], Kind::Size, "", "With only one of `width` and `height`, an image keeps its proportions.";
    Size: "size 大小 尺寸", Both, Free, Column[Plain], Kind::Pair, "", "`width` and `height` together. The stage's is 800, 600 unless given. For a text, one number is `font_size`.";
    Radius: "radius 半徑 半径", Actor, Free, Column[Plain], Kind::Size, "", "Half the width and height.";
    Image: "image 圖片 图片 圖像 图像", Actor, Free, Look[Shows, Picture, Sizes, Plain], Kind::File(FileKind::Image), "", "A PNG, JPEG, GIF, BMP, WebP or Aseprite file.";
    Sheet: "sheet 圖集 图集", Actor, Free, Look[Shows, Picture, Sizes, Plain], Kind::File(FileKind::Sheet), "", "How `image` is cut into frames and clips: a `[sheet.NAME]`, `lpc`, or a JSON or XML atlas.";
    Animation: "animation 動畫 动画", Actor, Free, Column[Plain], Kind::Name, "", "The clip that plays. `direction` picks its facing.";
    Frame: "frame 影格 帧 幀", Actor, Free, Column[Sizes, Plain], Kind::Frame, "0", "The frame of the clip, from 0. With no `animation`, a picture of the sheet, by number or by its name in an atlas.";
    AnimationSpeed: "animation_speed 動畫速率 动画速率 動畫速度 动画速度", Actor, Free, Column[Plain], Kind::Size, "1", "2 plays clips twice as fast, and 0 stops them where they are.";
    Gait: "gait 步態 步态", Actor, Free, Look[Plain], Kind::Names, "", "Two clips, such as `stand, walk`: one for rest and one for moving. Any other clip interrupts them until one of them is played again.";
    Faces: "faces 面朝", Actor, Free, Look[Plain], Kind::Choice(Side::WORDS), "", "The side that art with no facings looks to. It is mirrored when the actor heads the other way.";
    Recolor: "recolor 換色 换色 recolour", Actor, Free, Look[Plain], Kind::Swaps, "", "Pairs of an old colour and a new one, for the image and all that is worn.";
    Transparent: "transparent 透明色", Actor, Free, Look[Plain], Kind::Color, "", "A colour that is left out of the image and of all that is worn.";
    Layers: "layers 圖層 图层", Actor, Free, Look[Plain], Kind::Names, "", "The layers and groups of an Aseprite file to show, instead of its visible ones.";
    Attach: "attach 附著 附着", Actor, Free, Look[Plain], Kind::Name, "", "A `point` or Aseprite slice of the parent, from which `x` and `y` count. The actor is mirrored with the parent's picture.";
    NineSlice: "nine_slice 九宮格 九宫格", Actor, Free, Look[], Kind::Sides, "", "The rim of the image, in its pixels, that keeps its size while the middle stretches. An Aseprite slice or an atlas may bring one.";
    Slice: "slice 切片", Actor, Free, Look[Sizes], Kind::Name, "", "Shows only this slice of an Aseprite file or its atlas.";
    Tile: "tile 平鋪 平铺", Actor, Free, Look[], Kind::Flag, "false", "When true, the image repeats to fill the actor instead of stretching; in a nine-slice, its edges and middle do.";
    Scroll: "scroll 捲動 滚动 滾動", Actor, Free, Look[], Kind::Vector, "0, 0", "How far a tiled image has moved within the actor.";
    Shape: "shape 形狀 形状", Actor, Free, Look[Shows, Plain], Kind::Choice(<Option<Shape>>::WORDS), "none", "A shape in `color`. `polygon` and `line` take `points`; with none, a polygon is an arrowhead that points right.";
    Points: "points 頂點 顶点", Actor, Free, Look[Plain], Kind::Points, "", "The corners of a polygon or line, relative to the actor.";
    Thickness: "thickness 粗細 粗细", Actor, Free, Look[Plain], Kind::Size, "2", "The width of a line.";
    Text: "text 文字 文本", Actor, Free, Text[Shows, Sizes], Kind::Text, "", "Words to show. What is in `{braces}` stays up to date.";
    Font: "font 字型 字体 字體", Both, Free, Text[], Kind::File(FileKind::Font), "", "A TTF, OTF, TTC or BMFont file, or a list of fallbacks; the stage's serves all its texts. The built-in font has Latin and Chinese.";
    FontSize: "font_size 字級 字号 字號", Actor, Free, Text[Sizes], Kind::Size, "16", "The height of the letters, in pixels.";
    FontFace: "font_face 字面", Both, Free, Text[Sizes], Kind::Name, "", "Which face of a TTC file: its number, from 0, or its name.";
    FontWeight: "font_weight 字重", Both, Free, Text[Sizes], Kind::Size, "400", "How heavy the letters are, from 1 to 1000. A variable font follows it; any other is made bold from 600 up.";
    Markup: "markup 標記 标记", Actor, Free, Text[Sizes], Kind::Flag, "false", "Whether tags such as `[red]…[/]`, `[b]` and `[image=coin.png]` style the text.";
    Align: "align 對齊 对齐", Actor, Free, Text[], Kind::Choice(Align::WORDS), "left", "How the lines of a text line up.";
    Valign: "valign 垂直對齊 垂直对齐", Actor, Free, Text[], Kind::Choice(Valign::WORDS), "top", "Where a text lies within the actor's height. A label on a shape or an image is in the middle unless given.";
    Padding: "padding 內距 内边距 內邊距", Actor, Free, Text[Sizes], Kind::Sides, "", "The room round a text. A shape or a nine-slice that has no size then fits its text.";
    TextColor: "text_color 文字顏色 文字颜色 text_colour", Actor, Free, Text[], Kind::Color, "", "The colour of a text, where it is not the actor's `color`. A label on a shape is black or white unless given.";
    LineSpacing: "line_spacing 行距", Actor, Free, Text[], Kind::Size, "1", "The distance between lines, as a multiple of the font's own.";
    Reveal: "reveal 顯現 显现", Actor, Free, Text[], Kind::Number, "1", "How much of a text shows, from 0 to 1. Tween it for dialogue.";
    Model: "model 模型", Actor, Free, Look[Shows], Kind::Name, "", "A drawing that a Rust program has registered.";
    Color: "color 顏色 颜色 colour", Actor, Free, Column[Plain], Kind::Color, "white", "The colour of a shape or text. It is dark in a sketch unless given.";
    Outline: "outline 外框 描邊 描边", Actor, Free, Look[Plain], Kind::Outline, "", "A line round a shape or text, 2 pixels wide unless given.";
    Tint: "tint 色調 色调", Both, Free, Column[Plain], Kind::Color, "white", "Multiplies the colours of the actor and its children.";
    Opacity: "opacity 不透明度", Both, Free, Column[Plain], Kind::Number, "1", "From 0 (clear) to 1. It multiplies down the tree.";
    Blend: "blend 混合", Actor, Free, Look[Plain], Kind::Choice(Blend::WORDS), "normal", "How the actor's colours join what is behind it.";
    Flatten: "flatten 平面化", Actor, Free, Look[], Kind::Flag, "false", "When true, the actor and its children are one picture, on which `opacity` and `blend` act whole.";
    Saturation: "saturation 飽和度 饱和度", Both, Free, Look[], Kind::Size, "1", "0 makes the actor and its children grey, and more than 1 makes them more vivid.";
    Overlay: "overlay 覆蓋色 覆盖色", Both, Free, Look[], Kind::Color, "#ffffff00", "A colour that covers the actor and its children, as far as it is opaque.";
    Mask: "mask 遮罩 蒙版", Both, Free, Look[], Kind::Who, "", "The actor and its children show only where the picture of this one is, or of any with this tag. It may be hidden.";
    Blur: "blur 模糊", Both, Free, Look[], Kind::Effect(Effect::Blur), "0", "Spreads each pixel of the actor and its children this far.";
    Glow: "glow 光暈 光晕 發光 发光", Both, Free, Look[], Kind::Effect(Effect::Glow), "", "A halo round the actor and its children, in their own colours unless given one. On the stage, bright things shine.";
    Shadow: "shadow 陰影 阴影", Both, Free, Look[], Kind::Effect(Effect::Shadow), "", "A drop shadow behind the actor and its children. `true` is a soft one, down and to the right.";
    PictureOutline: "picture_outline 輪廓 轮廓", Both, Free, Look[], Kind::Effect(Effect::Outline), "", "A line round all that the actor and its children show, black and 2 pixels wide unless given.";
    Ambient: "ambient 環境光 环境光", Stage, Free, Stage[], Kind::Color, "white", "The level is multiplied by this colour plus its lights. What is `fixed` or pinned is not.";
    Light: "light 光源 燈光 灯光", Actor, Free, Look[Plain], Kind::Light, "", "A light that fades to nothing at its radius. It shows where the stage's `ambient` is darker than white.";
    LightScale: "light_scale 光源縮放 光源缩放", Actor, Free, Look[Plain], Kind::Size, "1", "Multiplies the radius of the `light`. Tween it for a flicker.";
    LightTint: "light_tint 光源色調 光源色调", Actor, Free, Look[Plain], Kind::Color, "white", "Multiplies the colour of the `light`.";
    Shadows: "shadows 投影", Both, Free, Look[Plain], Kind::Flag, "false", "When true, solids and solid tiles stop the actor's `light`. The stage's serves all lights that do not say.";
    Gradient: "gradient 漸層 渐层 漸變色 渐变色", Both, Free, Look[], Kind::Gradient, "", "Up to 8 colours, evenly spaced, that fill a shape, a text or the stage, or multiply a picture. With only one, it starts from `color`.";
    GradientAngle: "gradient_angle 漸層角度 渐层角度 渐变角度", Both, Free, Look[], Kind::Angle, "90", "The way that a linear `gradient` runs, in degrees clockwise from the right.";
    GradientStyle: "gradient_style 漸層樣式 渐层样式 渐变样式", Both, Free, Look[], Kind::Choice(GradientStyle::WORDS), "linear", "A `radial` gradient runs from the middle to the edge.";
    CornerRadius: "corner_radius 圓角 圆角", Actor, Free, Look[], Kind::Size, "0", "Rounds the corners of a shape, a picture, a panel or a widget, and the ends of a line.";
    Trail: "trail 拖尾", Actor, Free, Look[], Kind::Time, "0", "How long the way that the actor has come stays to be seen.";
    TrailStyle: "trail_style 拖尾樣式 拖尾样式", Actor, Free, Look[], Kind::Choice(TrailStyle::WORDS), "", "Unless given, a shape leaves a `ribbon`, and a picture, a text or a group leaves after-`images`.";
    TrailColor: "trail_color 拖尾顏色 拖尾颜色 trail_colour", Actor, Free, Look[], Kind::Color, "", "The colour of a ribbon, which is the actor's own unless given. It tints after-images.";
    TrailWidth: "trail_width 拖尾寬度 拖尾宽度", Actor, Free, Look[], Kind::Size, "", "The width at which a ribbon starts; the actor's shorter side unless given.";
    Filter: "filter 濾鏡 滤镜", Both, Free, Look[Plain], Kind::Choice(Filter::WORDS), "nearest", "How images are scaled and turned. An actor takes the stage's unless given.";
    Depth: "depth 深度", Actor, Free, Column[Plain], Kind::Number, "0", "Larger is further back among siblings; above 0 is behind the parent.";
    DepthRight: "depth_right 朝右深度", Actor, Fixed, Look[Plain], Kind::Number, "", "A worn part's `depth` while its wearer faces right.";
    DepthDown: "depth_down 朝下深度", Actor, Fixed, Look[Plain], Kind::Number, "", "A worn part's `depth` while its wearer faces down.";
    DepthLeft: "depth_left 朝左深度", Actor, Fixed, Look[Plain], Kind::Number, "", "A worn part's `depth` while its wearer faces left.";
    DepthUp: "depth_up 朝上深度", Actor, Fixed, Look[Plain], Kind::Number, "", "A worn part's `depth` while its wearer faces up.";
    Sort: "sort 排序", Both, Free, Look[Plain], Kind::Choice(Sort::WORDS), "none", "`y` draws children of equal depth in the order of their feet.";
    Visible: "visible 可見 可见", Actor, Free, Column[Plain], Kind::Flag, "true", "When false, the actor and its children run but are not drawn.";
    Active: "active 啟用 启用", Actor, Free, Column[Plain], Kind::Flag, "true", "When false, the actor and its children do not run, collide or show. It serves as a prototype.";
    Paused: "paused 暫停 暂停", Actor, Free, Column[Plain], Kind::Flag, "false", "When true, the actor and its children are drawn but do not run.";
    Hitbox: "hitbox 碰撞框", Actor, Free, Body[], Kind::Hitbox, "", "What bounces, wraps and is hit. It is the actor's own shape or box unless given.";
    Solid: "solid 實心 实心 固體 固体", Actor, Free, Body[], Kind::Solid, "false", "Whether it blocks bodies. `top` is a platform that holds only those that come down on it.";
    Body: "body 物體 物体 剛體 刚体", Actor, Free, Body[], Kind::Body, "false", "Whether solids block it and `gravity` pulls it. A `rigid` one tumbles, stacks and passes on momentum.";
    Mass: "mass 質量 质量", Actor, Free, Body[], Kind::Size, "1", "How hard a body is to move, for `push` and against rigid bodies.";
    Friction: "friction 摩擦力", Actor, Free, Body[], Kind::Size, "0.5", "How a rigid body, or a solid that one touches, rubs. 0 is ice.";
    Bounciness: "bounciness 彈性 弹性", Actor, Free, Body[], Kind::Size, "0", "How much of its speed a rigid body keeps in a bounce, from 0 to 1.";
    Damping: "damping 阻尼", Actor, Free, Body[], Kind::Size, "0", "About what share of its speed a rigid body loses in a second.";
    Joint: "joint 關節 关节", Actor, Free, Body[], Kind::Joint, "", "What holds a rigid body: `hinge(other)`, `spring(other)` or `rope(other)`.";
    Gravity: "gravity 重力", Stage, Free, Stage[], Kind::Pull, "0", "The speed that bodies gather in a second, downward or along a vector.";
    GravityScale: "gravity_scale 重力倍率", Actor, Free, Body[], Kind::Number, "1", "How much of the stage's `gravity` a body feels. At 0 it flies.";
    Speed: "speed 速率 速度", Actor, Free, Column[Plain], Kind::Speed, "100", "Pixels a second, for motions that name no speed.";
    Velocity: "velocity 速度向量", Actor, Free, Column[Plain], Kind::Vector, "0, 0", "Pixels a second, applied every tick.";
    AngularVelocity: "angular_velocity 角速度", Actor, Free, Column[Plain], Kind::Spin, "0", "Degrees a second, clockwise, applied every tick.";
    Direction: "direction 方向", Actor, Free, Column[Plain], Kind::Direction, "", "Where the actor heads. It follows its movement, and its `rotation` until it has one.";
    Tags: "tags 標籤 标签", Actor, Free, Identity[], Kind::Names, "[]", "Further names to be found by. An actor's name and prototypes are tags too.";
    Map: "map 地圖 地图", Actor, Fixed, Loading[], Kind::Name, "", "A Tiled map (`.tmx`, `.tmj`), an LDtk project, a grid of text, or `blank(columns, rows, symbol)`, with its top left at `x, y`.";
    MapLevel: "map_level 地圖關卡 地图关卡", Actor, Fixed, Loading[], Kind::Name, "", "The level of an LDtk project that `map` shows; the first unless given.";
    Cell: "cell 格子", Actor, Fixed, Loading[], Kind::Pair, "32", "The size of one character of a text map.";
    Slopes: "slopes 斜坡", Actor, Fixed, Loading[], Kind::Flag, "false", "When true, the slanted and round shapes of a Tiled map block as they are drawn, and not as the boxes round them.";
    Fixed: "fixed 固定", Actor, Free, Look[], Kind::Flag, "false", "When true, the actor and its children stay on the screen wherever the camera goes.";
    Parallax: "parallax 視差 视差", Actor, Free, Look[], Kind::Pair, "1", "How fast the actor and its children scroll: 1 with the level, 0 not at all.";
    Layout: "layout 排版 布局 佈局", Actor, Free, Interface[], Kind::Layout, "none", "Places the children in a `row`, a `column` or a `grid(n)`. With no size, the actor fits them.";
    Gap: "gap 間距 间距", Actor, Free, Interface[], Kind::Pair, "0", "The room between the children of a layout.";
    Grow: "grow 伸展", Actor, Free, Interface[], Kind::Size, "0", "The actor's share of the spare room in its parent's layout.";
    Pin: "pin 釘住 钉住", Actor, Free, Interface[], Kind::Anchor, "", "Keeps the actor at this place of the screen, over the level. `x` and `y` count from there.";
    Clip: "clip 裁切 裁剪", Actor, Free, Interface[], Kind::Flag, "false", "When true, the children are cut to the actor's box.";
    Scrolls: "scrolls 可捲動 可滚动 可滾動", Actor, Free, Interface[], Kind::Flag, "false", "When true, the children are cut to the actor's box, and the wheel, a drag and the focus scroll them.";
    Scrolled: "scrolled 已捲動 已滚动 已滾動", Actor, Free, Column[Plain], Kind::Vector, "0, 0", "How far an actor that `scrolls` has moved its children.";
    Widget: "widget 元件 控件", Actor, Free, Interface[Shows, Sizes], Kind::Choice(<Option<WidgetKind>>::WORDS), "none", "Makes the actor a control that the player can work. Its `text` is the label.";
    Bind: "bind 綁定 绑定", Actor, Fixed, Loading[], Kind::Place, "", "The var or key that a widget shows and changes.";
    Value: "value 值", Actor, Free, Interface[], Kind::Any, "", "What a widget holds. With a `bind`, it follows that.";
    Min: "min 最小", Actor, Free, Interface[], Kind::Number, "0", "The number at the left end of a slider.";
    Max: "max 最大", Actor, Free, Interface[], Kind::Number, "", "The number at the right end of a slider, 1 unless given; or the most characters in a field.";
    Step: "step 步長 步长", Actor, Free, Interface[], Kind::Size, "", "What the number of a slider changes by.";
    Options: "options 選項 选项", Actor, Free, Interface[Sizes], Kind::Options, "", "What a choice goes through: a list, or a record of values with their labels.";
    Placeholder: "placeholder 提示文字", Actor, Free, Interface[], Kind::Text, "", "What an empty field shows.";
    Enabled: "enabled 可用", Actor, Free, Interface[], Kind::Flag, "true", "When false, the player cannot work this widget or draggable, nor any inside the actor.";
    Focusable: "focusable 可聚焦", Actor, Free, Interface[], Kind::Flag, "true", "When false, only the pointer works the widget.";
    AccentColor: "accent_color 強調色 强调色 accent_colour", Actor, Free, Interface[], Kind::Color, "#5aa9ff", "The colour of a switch that is on, a slider's filled part, a selection and a scroll bar.";
    FocusColor: "focus_color 焦點顏色 焦点颜色 focus_colour", Actor, Free, Interface[], Kind::Color, "", "The colour of the ring round a widget that has the focus. It is `accent_color` unless given.";
    Modal: "modal 獨佔 模态 模態 独占 獨占", Actor, Free, Interface[], Kind::Flag, "false", "While the actor is active, only it and its children hear input. It is `fixed` unless that says otherwise.";
    Draggable: "draggable 可拖曳 可拖动 可拖動", Actor, Free, Interface[], Kind::Flag, "false", "When true, the pointer moves the actor.";
    Persistent: "persistent 持久 保留", Actor, Free, Identity[], Kind::Choice(<Option<Persistence>>::WORDS), "none", "`game` travels through `go`. `scene` stays, and is found as it was left. Both are saved.";
    Count: "count 數量 数量", Actor, Fixed, Loading[], Kind::Count, "", "Makes so many copies; `index` counts them from 0.";
    For: "for 對於 对于", Actor, Fixed, Loading[], Kind::List, "", "Makes a copy for each item of a list; in braces, it follows the list as that changes. `item` and `index` are the copy's.";
    Script: "script 腳本 脚本", Both, Fixed, Loading[], Kind::Script, "", "What the actor does: `,` is one after another and `+` is at the same time.";
    From: "from 繼承 继承", Actor, Fixed, Loading[], Kind::Prototype, "", "Inherits another actor's keys, vars, handlers and children, but not `active`.";
    Parent: "parent 父層 父级", Actor, Fixed, Loading[], Kind::Prototype, "", "Makes this actor a child of another, as `[other.name]` does. `set(parent = …)` moves it while the game runs.";
    Title: "title 標題 标题", Stage, Free, Stage[], Kind::Text, "", "The window's title.";
    SaveName: "save_name 存檔名稱 存档名称", Stage, Fixed, Loading[], Kind::Text, "", "In the `main` scene, the name that the game's saves are kept under. It is the `title` unless given.";
    RenamedFrom: "renamed_from 原檔名 原文件名", Stage, Fixed, Loading[], Kind::Names, "", "The earlier names of this scene's file, so that old saves follow it.";
    Language: "language 語言 语言", Stage, Free, Stage[], Kind::Name, "", "The column of `strings` that texts are shown from, such as `en`. Texts on show follow a change at once.";
    Strings: "strings 字串表 字符串表", Stage, Fixed, Loading[], Kind::Name, "", "A CSV file of translations, as `paperstage strings` writes it.";
    TalkBox: "talk_box 對話框 对话框", Stage, Free, Stage[], Kind::Prototype, "", "The actor that shows talks in place of the built-in box. It is active while there is a line to show.";
    Background: "background 背景", Stage, Free, Stage[], Kind::Color, "black", "The colour behind everything.";
    Rate: "rate 頻率 频率", Stage, Fixed, Loading[], Kind::Count, "60", "Ticks a second. Motion does not depend on it.";
    Seed: "seed 種子 种子", Stage, Fixed, Loading[], Kind::Count, "0", "Settles every random number; `random` takes a new one each run.";
    Camera: "camera 鏡頭 镜头 攝影機 摄像机", Stage, Free, Stage[], Kind::Who, "", "The actor that the screen follows, or the point in its middle.";
    CameraPosition: "camera_position 鏡頭位置 镜头位置", Stage, Free, Stage[], Kind::Vector, "", "The point in the middle of the screen. Setting or tweening it stops the camera following.";
    CameraZoom: "camera_zoom 鏡頭縮放 镜头缩放", Stage, Free, Stage[], Kind::Size, "1", "How many times the camera enlarges the level.";
    CameraBounds: "camera_bounds 鏡頭範圍 镜头范围", Stage, Free, Stage[], Kind::Area, "", "What the camera stays within, and the edge for `bounce` and `wrap`. It is the map unless given; `none` frees the camera.";
    Music: "music 音樂 音乐", Stage, Free, Stage[], Kind::File(FileKind::Sound), "", "A WAV, Ogg Vorbis or MP3 file to loop. It plays on into a scene that has the same.";
    MusicVolume: "music_volume 音樂音量 音乐音量", Stage, Free, Stage[], Kind::Size, "1", "1 is as recorded, and 4 the most.";
    MusicFade: "music_fade 音樂淡入 音乐淡入", Stage, Free, Stage[], Kind::Time, "0", "How long a change of music takes.";
    Fullscreen: "fullscreen 全螢幕 全屏", Stage, Free, Stage[], Kind::Flag, "false", "Whether the game fills the screen. F11 and Alt+Enter switch it, and the player's choice is kept.";
    SoundLevel: "sound_level 音效大小", Stage, Free, Stage[], Kind::Size, "1", "Multiplies the volume of every `sound`. The player's choice is kept.";
    MusicLevel: "music_level 音樂大小 音乐大小", Stage, Free, Stage[], Kind::Size, "1", "Multiplies `music_volume`. The player's choice is kept.";
    Zoom: "zoom 放大", Stage, Free, Stage[], Kind::Size, "", "Window pixels to a stage pixel.";
    IntegerScaling: "integer_scaling 整數縮放 整数缩放", Stage, Free, Stage[], Kind::Flag, "false", "Enlarges the stage only by a whole number, in a window or a page, so that pixel art stays even. The rest is black.";
}
