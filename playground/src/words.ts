// All that the playground's page says, in English and in Traditional and Simplified Chinese.

/** The `{}` in a sentence stands for a name or a number. */
const PHRASES = {
  games: ["Games", "遊戲", "游戏"],
  nameOfGame: ["The game’s name", "遊戲名稱", "游戏名称"],
  share: ["Share", "分享", "分享"],
  export: ["Export", "匯出", "导出"],
  manual: ["Manual", "說明書", "手册"],
  close: ["Close", "關閉", "关闭"],
  undo: ["Undo", "復原", "撤销"],
  didNotWork: ["That did not work.", "這個動作沒有成功。", "这个操作没有成功。"],

  draft: ["Change anything, and it is kept as your own", "只要修改，就會存成你自己的遊戲", "只要修改，就会保存为你自己的游戏"],
  kept: ["Kept in this browser", "已存在這個瀏覽器裡", "已保存在这个浏览器里"],
  failed: ["Not kept", "沒有存下來", "没有保存"],
  notKept: [
    "This browser will not keep your work: it blocks storage, or has no room. Export it before you close the page.",
    "瀏覽器無法保留你的作品：儲存功能被封鎖，或空間已滿。關閉頁面前請先匯出。",
    "浏览器无法保留你的作品：存储功能被禁用，或空间已满。关闭页面前请先导出。",
  ],
  askLeave: ["Your changes are not kept, and will be lost. Go on?", "你的修改沒有存下來，離開就會消失。要繼續嗎？", "你的修改没有保存，离开就会丢失。要继续吗？"],
  copyOf: ["{} (copy)", "{}（副本）", "{}（副本）"],
  wentOnInCopy: [
    "Another tab has changed or deleted this game, so your work here goes on in a copy. You find both under Games.",
    "另一個分頁修改或刪除了這個遊戲，所以這裡的修改存成了副本。可以在「遊戲」裡找到。",
    "另一个标签页修改或删除了这个游戏，所以这里的修改保存成了副本。可以在“游戏”里找到。",
  ],
  heldBack: [
    "The page stopped while this game ran, so it has not been started. Your files are safe.",
    "上次執行這個遊戲時頁面停止了，所以這次沒有自動開始。你的檔案都還在。",
    "上次运行这个游戏时页面停止了，所以这次没有自动开始。你的文件都还在。",
  ],

  files: ["Files", "檔案", "文件"],
  newFile: ["New", "新增", "新建"],
  addFiles: ["Add…", "加入…", "添加…"],
  rename: ["Rename", "重新命名", "重命名"],
  delete: ["Delete", "刪除", "删除"],
  makeFirst: ["Make it the first scene", "設為第一個場景", "设为第一个场景"],
  playScene: ["Play this scene", "執行這個場景", "运行这个场景"],
  askName: [
    "The new file’s name, such as cave, items.csv or story.talk:",
    "新檔案的名稱，例如 山洞、道具.csv 或 故事.talk：",
    "新文件的名称，例如 山洞、道具.csv 或 故事.talk：",
  ],
  askNewName: ["The file’s new name:", "檔案的新名稱：", "文件的新名称："],
  nameTaken: ["There is a file “{}” already.", "已經有「{}」這個檔案了。", "已经有“{}”这个文件了。"],
  badName: [
    "“{}” cannot be used here. A name has none of \\ : * ? \" < > |, and a new file must be a kind of text, such as .txt or .csv.",
    "不能使用「{}」。名稱不能含有 \\ : * ? \" < > |，新檔案也必須是文字檔，例如 .txt 或 .csv。",
    "不能使用“{}”。名称不能包含 \\ : * ? \" < > |，新文件也必须是文本文件，例如 .txt 或 .csv。",
  ],
  lastScene: ["A game needs at least one scene.", "遊戲至少要有一個場景。", "游戏至少要有一个场景。"],
  deleted: ["Deleted {}", "已刪除 {}", "已删除 {}"],
  added: ["Added {}", "已加入 {}", "已添加 {}"],
  replaced: ["Added or replaced {}", "已加入或取代 {}", "已添加或替换 {}"],
  tooLarge: [
    "That is more than a game may hold here ({} files). Nothing has changed.",
    "超過了這裡一個遊戲的上限（{} 個檔案），所以沒有任何變動。",
    "超过了这里一个游戏的上限（{} 个文件），所以没有任何变动。",
  ],

  game: ["The running game", "執行中的遊戲", "运行中的游戏"],
  playFirst: ["Play from the start", "從頭開始", "从头开始"],
  pause: ["Pause or go on", "暫停或繼續", "暂停或继续"],
  back: ["Step back", "倒退一格", "后退一帧"],
  forward: ["Step forward", "前進一格", "前进一帧"],
  timeline: ["Rewind", "倒轉", "倒带"],
  slow: ["Slow motion", "慢動作", "慢动作"],
  hitboxes: ["Hitboxes", "碰撞框", "碰撞框"],
  mode: ["What an edit does to the running game", "修改後，執行中的遊戲會怎樣", "修改后，运行中的游戏会怎样"],
  keep: ["On edit: keep", "修改後：繼續", "修改后：继续"],
  replay: ["On edit: replay", "修改後：重播", "修改后：重播"],
  restart: ["On edit: restart", "修改後：重來", "修改后：重来"],
  whilePlaying: [
    "The game follows as you type. Drop pictures, sounds, tables or a zip anywhere on the page.",
    "遊戲會跟著你的輸入改變。圖片、音效、表格或 zip 檔可以直接拖進頁面。",
    "游戏会跟着你的输入改变。图片、音效、表格或 zip 文件可以直接拖进页面。",
  ],
  whilePaused: [
    "Paused. Click an actor to see its values and its path, or drag it to move it in the text.",
    "已暫停。點一下角色可以看它的數值和路徑；拖曳角色會改寫文字裡的位置。",
    "已暂停。点击角色可以查看它的数值和路径；拖动角色会改写文本里的位置。",
  ],
  behind: [
    "The game plays on as it was, until the errors are mended.",
    "在錯誤修正之前，遊戲會照原來的樣子繼續。",
    "在错误修正之前，游戏会照原来的样子继续。",
  ],
  hasQuit: ["The game has quit, and is paused.", "遊戲已結束，現在是暫停狀態。", "游戏已结束，现在是暂停状态。"],

  yourGames: ["Your games", "你的遊戲", "你的游戏"],
  aboutGames: [
    "They are kept in this browser only, and go when its data is cleared. Export those that matter to you.",
    "這些遊戲只存在這個瀏覽器裡，清除瀏覽資料時會一起消失。重要的作品請匯出。",
    "这些游戏只保存在这个浏览器里，清除浏览数据时会一起消失。重要的作品请导出。",
  ],
  newGame: ["New game", "新遊戲", "新游戏"],
  openZip: ["Open a zip…", "開啟 zip 檔…", "打开 zip 文件…"],
  samples: ["Samples", "範例", "示例"],
  example: ["Example", "範例", "示例"],
  sharedGame: ["Shared game", "分享的遊戲", "分享的游戏"],
  askDelete: ["Delete “{}” for good?", "要永久刪除「{}」嗎？", "要永久删除“{}”吗？"],
  noSample: ["There is no sample “{}”.", "沒有「{}」這個範例。", "没有“{}”这个示例。"],
  notHere: [
    "That game is not kept in this browser. To send a game to someone, use Share rather than the address bar.",
    "這個瀏覽器裡沒有那個遊戲。要把遊戲傳給別人，請用「分享」，不要複製網址列。",
    "这个浏览器里没有那个游戏。要把游戏发给别人，请用“分享”，不要复制地址栏。",
  ],

  link: ["Link", "連結", "链接"],
  copy: ["Copy", "複製", "复制"],
  copied: ["Copied", "已複製", "已复制"],
  aboutLink: [
    "This link holds the whole game as it is now. Whoever opens it gets a copy of their own.",
    "這個連結包含遊戲現在的全部內容。打開它的人會得到自己的一份。",
    "这个链接包含游戏现在的全部内容。打开它的人会得到自己的一份。",
  ],
  longLink: [
    "It has {} characters, and some chat programs cut such a link short.",
    "它有 {} 個字元，有些聊天軟體會把這麼長的連結截斷。",
    "它有 {} 个字符，有些聊天软件会把这么长的链接截断。",
  ],
  tooLargeToShare: [
    "This game is too large for a link. Export it as a zip, and send that.",
    "這個遊戲太大，放不進連結。請匯出成 zip 檔再傳送。",
    "这个游戏太大，放不进链接。请导出成 zip 文件再发送。",
  ],
  badLink: [
    "The game in this link cannot be opened. The link may have been cut short.",
    "無法開啟這個連結裡的遊戲，連結可能被截斷了。",
    "无法打开这个链接里的游戏，链接可能被截断了。",
  ],

  exportZip: ["Zip for the desktop", "電腦版用的 zip 檔", "电脑版用的 zip 文件"],
  aboutZip: [
    "All of the game’s files. The desktop program plays it as it is; unpack it to go on working there, or drop it on this page.",
    "遊戲的所有檔案。電腦版可以直接執行；解壓縮後可以繼續製作，也可以再拖回這個頁面。",
    "游戏的所有文件。电脑版可以直接运行；解压后可以继续制作，也可以再拖回这个页面。",
  ],
  exportPage: ["Page for itch.io", "itch.io 用的網頁", "itch.io 用的网页"],
  aboutPage: [
    "A zip of a page that plays the game. Upload it to itch.io as an HTML game, or unpack it on any site.",
    "可以玩這個遊戲的網頁，打包成 zip 檔。上傳到 itch.io 時請選 HTML 遊戲，也可以解壓縮後放到任何網站。",
    "可以玩这个游戏的网页，打包成 zip 文件。上传到 itch.io 时请选 HTML 游戏，也可以解压后放到任何网站。",
  ],
  notExported: ["The game was not exported.", "遊戲沒有匯出。", "游戏没有导出。"],
} satisfies Record<string, [string, string, string]>;

/** CodeMirror's own words, which it looks up by their English. */
const EDITOR_PHRASES = [
  ["Find", "尋找", "查找"],
  ["Replace", "取代", "替换"],
  ["next", "下一個", "下一个"],
  ["previous", "上一個", "上一个"],
  ["all", "全部", "全部"],
  ["match case", "區分大小寫", "区分大小写"],
  ["regexp", "規則運算式", "正则表达式"],
  ["by word", "全字相符", "全字匹配"],
  ["replace", "取代", "替换"],
  ["replace all", "全部取代", "全部替换"],
  ["close", "關閉", "关闭"],
  ["Go to line", "跳到某一行", "跳到某一行"],
  ["go", "前往", "前往"],
  ["Completions", "建議", "建议"],
];

type Phrase = keyof typeof PHRASES;

const COLUMN = LANGUAGES.indexOf(LANGUAGE);

export function phrase(name: Phrase, blank = "") {
  return PHRASES[name][COLUMN].split("{}").join(blank);
}

export const editorPhrases = () => Object.fromEntries(EDITOR_PHRASES.map((row) => [row[0], row[COLUMN]]));

/** Gives the page's fixed parts their words. */
export function nameElements() {
  document.documentElement.lang = LANGUAGE;
  byId("retry").textContent = words("retry");
  for (const each of document.querySelectorAll<HTMLElement>("[data-word]")) each.textContent = phrase(each.dataset.word as Phrase);
  for (const each of document.querySelectorAll<HTMLElement>("[data-tip]")) {
    const tip = phrase(each.dataset.tip as Phrase);
    each.setAttribute("aria-label", tip);
    if (each.matches("button, input")) each.title = tip;
  }
}

/** An error with words for the author. Its details are the engine's or the browser's, in English. */
export class Trouble extends Error {
  readonly details: string;

  constructor(message: string, cause: unknown = "") {
    super(message);
    this.details = cause instanceof Error ? cause.message : String(cause);
  }
}
