//! The steps of talk: `say`, `ask` and `talk`, which wait for the player, and `answer`.

use super::Register;
use crate::script::{Declaration, Failure, Kind, Parameter, Value};
use crate::source::Name;
use crate::world::talk::{Caller, Entrance, Offer, Prompt, Ticket};
use crate::world::{Command, Context, Progress, Start, Step};

pub fn register(steps: &mut impl Register) {
    let say = Declaration::bounded("say 說 说", "Shows a line in the talk box, until the player goes on.")
        .with(Parameter::new("words 台詞 台词", Kind::Text, "They may have markup.").required())
        .with(Parameter::new(
            "who 說話者 说话者",
            Kind::Text,
            "The speaker. One who names an actor has it as a portrait.",
        ))
        .with(Parameter::new("mood 表情", Kind::Name, "A child or a clip of that actor, to show instead."));
    steps.add(say.ordered(), Waits(self::say));
    let ask = Declaration::bounded(
        "ask 詢問 询问",
        "Offers choices, and runs the steps of the one that is taken: `ask(\"Rest?\", \"Yes\" = wait(2s), \"No\")`.",
    )
    .with(Parameter::new("question 問題 问题", Kind::Text, "Shown with the choices, if it stands first and some choice has steps."))
    .with(Parameter::new("choices 選項 选项", Kind::Any, "Each is a text, or `text = steps`.").rest());
    steps.add(ask.ordered(), Waits(self::ask));
    let talk =
        Declaration::bounded("talk 對話 对话", "Plays a talk whose name is worked out: `talk({greeting})`.")
            .with(Parameter::new("name 名稱 名称", Kind::Name, "A `== name` of a `.talk` file.").required())
            .with(Parameter::new("other 對方 对方", Kind::Any, "The actor that is `other` in it."))
            .with(Parameter::new("values 值", Kind::Any, "A list of the values of its parameters."));
    steps.add(talk.ordered(), Waits(self::talk));
    let answer =
        Declaration::command("answer 回答", "Does what `ok` does to the talk box, for one of your own.")
            .with(Parameter::new(
                "choice 選項 选项",
                Kind::Count,
                "Which of `talk.choices` to take, from 0.",
            ));
    steps.add(answer, Command(self::answer));
}

/// A step that adds something to a queue of the talk, and lasts until that is gone.
struct Waits(fn(&mut Start<'_>, Caller) -> Result<Ticket, Failure>);

impl Step for Waits {
    type State = Ticket;

    fn start(&self, start: &mut Start<'_>) -> Result<Ticket, Failure> {
        let within = start.sim.talk.running.as_ref().map(|running| running.ticket);
        let caller = Caller { frame: start.frame(), owner: start.sim.stage.actors.id(start.owner), within };
        let ticket = (self.0)(start, caller)?;
        start.keep(ticket.as_value());
        Ok(ticket)
    }

    fn advance(&self, ticket: &mut Ticket, context: &mut Context<'_>) -> Result<Progress, Failure> {
        Ok(if context.sim.talk.holds(*ticket) { Progress::STILL } else { Progress::STILL.finished(0.0) })
    }
}

fn say(start: &mut Start<'_>, caller: Caller) -> Result<Ticket, Failure> {
    let [words, who, mood] = ["words", "who", "mood"].map(|name| start.value(name));
    let slot = start.slot;
    let prompt = start.evaluator().prompt(slot, words, who, mood);
    start.sim.talk.add_prompt(Prompt { owner: caller.owner, caller: Some(caller), ..prompt })
}

fn ask(start: &mut Start<'_>, caller: Caller) -> Result<Ticket, Failure> {
    let (question, choices, slot) = (start.value("question"), start.value("choices"), start.slot);
    let evaluator = start.evaluator();
    let mut prompt = evaluator.prompt(slot, question, &Value::None, &Value::None);
    // A text of `none` is a choice that is hidden.
    let shown = choices.items().iter().enumerate().filter(|(_, words)| **words != Value::None);
    prompt.offers = shown
        .map(|(number, words)| Offer { words: evaluator.phrase_of(words), number, once: None })
        .collect();
    if prompt.offers.is_empty() {
        start.sim.talk.answer = None;
        return Ok(start.sim.talk.new_ticket());
    }
    start.sim.talk.add_prompt(Prompt { owner: caller.owner, caller: Some(caller), reveal: 1.0, ..prompt })
}

fn talk(start: &mut Start<'_>, caller: Caller) -> Result<Ticket, Failure> {
    let (name, scene) = (start.text("name"), start.sim.stage.scene.clone());
    let Some(talk) = scene.code.talks.named(Name::new(name)) else {
        let help = format!("begin it with `== {name}`, in a `.talk` file in `scripts/`");
        return Err(Failure::new(format!("there is no talk called `{name}`"), help));
    };
    if let Some(failure) = talk.failure() {
        return Err(failure);
    }
    let values = start.value("values").items().to_vec();
    let count = scene.code.scripts[talk.script].parameters.len();
    if values.len() != count {
        let message =
            format!("the talk `{name}` has {count} parameters, and is given {} values", values.len());
        return Err(Failure::new(message, "give one for each, as in `talk({name}, values=[10, \"sword\"])`"));
    }
    let other = if let Value::Actor(id) = start.value("other") { Some(*id) } else { None };
    let actor = start.sim.stage.actors.id(start.slot);
    start.sim.talk.begin(actor, Entrance { talk: talk.word.name, values, other }, caller)
}

fn answer(start: &mut Start<'_>) -> Result<(), Failure> {
    let offered = start.sim.talk.shown().map_or(0, |prompt| prompt.offers.len());
    match start.given("choice").map(|choice| choice as usize) {
        None => start.sim.confirm_talk(),
        Some(choice) if choice < offered => start.sim.dismiss_prompt(choice),
        // The choices may have gone earlier in this tick, by the same press.
        Some(_) if offered == 0 => {}
        Some(choice) => {
            let message = format!("there is no choice {choice}: {offered} are on show");
            return Err(Failure::new(message, "they count from 0, as `index` does"));
        }
    }
    Ok(())
}
