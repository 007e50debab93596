//! The instructions' short cuts for numbers. Each says whether it could do the job, and does nothing otherwise.

use crate::script::Value;
use crate::script::operators::{calculate, compare};
use crate::script::program::Operands;
use crate::syntax::grammar::Binary;

/// A register that holds a number already has nothing to drop.
#[inline(always)]
pub fn put_number(register: &mut Value, number: f64) {
    match register {
        Value::Number(own) => *own = number,
        _ => *register = Value::Number(number),
    }
}

#[inline(always)]
pub fn arithmetic(operator: Binary, it: Operands, registers: &mut [Value]) -> bool {
    let (&Value::Number(a), &Value::Number(b)) =
        (&registers[it.left as usize], &registers[it.right as usize])
    else {
        return false;
    };
    let result = calculate(operator, a, b);
    if result.is_finite() {
        put_number(&mut registers[it.to as usize], result);
    }
    result.is_finite()
}

#[inline(always)]
pub fn comparison(operator: Binary, it: Operands, registers: &mut [Value]) -> bool {
    let (&Value::Number(a), &Value::Number(b)) =
        (&registers[it.left as usize], &registers[it.right as usize])
    else {
        return false;
    };
    let flag = compare(operator, a, b);
    match &mut registers[it.to as usize] {
        Value::Flag(own) => *own = flag,
        register => *register = Value::Flag(flag),
    }
    true
}

#[inline(always)]
pub fn number_in_list(it: Operands, registers: &mut [Value]) -> bool {
    let (Value::List(list), &Value::Number(index)) =
        (&registers[it.left as usize], &registers[it.right as usize])
    else {
        return false;
    };
    let at = index as u32;
    match list.get(at as usize) {
        Some(&Value::Number(number)) if f64::from(at) == index => {
            put_number(&mut registers[it.to as usize], number);
            true
        }
        _ => false,
    }
}
