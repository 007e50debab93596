//! The instructions' short cuts for numbers. Each says whether it could do the job, and does nothing otherwise.

use crate::script::Value;
use crate::script::operators::calculate;
use crate::script::program::{Operands, Orders, Register};
use crate::syntax::grammar::Binary;

/// A register that holds a number already has nothing to drop.
#[inline(always)]
pub fn put_number(register: &mut Value, number: f64) {
    match register {
        Value::Number(own) => *own = number,
        _ => *register = Value::Number(number),
    }
}

/// Copies a register's value, which for a number is quick.
#[inline(always)]
pub fn copy(registers: &mut [Value], to: usize, from: usize) {
    match registers[from] {
        Value::Number(number) => put_number(&mut registers[to], number),
        _ => registers[to] = registers[from].clone(),
    }
}

#[inline(always)]
pub fn two_numbers(registers: &[Value], left: Register, right: Register) -> Option<(f64, f64)> {
    Some((registers[left as usize].as_number()?, registers[right as usize].as_number()?))
}

#[inline(always)]
pub fn arithmetic(operator: Binary, it: Operands, registers: &mut [Value]) -> bool {
    let Some((a, b)) = two_numbers(registers, it.left, it.right) else { return false };
    let result = calculate(operator, a, b);
    // `is_finite`, without leaving the floating-point unit.
    let is_finite = !(result * 0.0).is_nan();
    if is_finite {
        put_number(&mut registers[it.to as usize], result);
    }
    is_finite
}

#[inline(always)]
pub fn comparison(orders: Orders, it: Operands, registers: &mut [Value]) -> bool {
    let Some((a, b)) = two_numbers(registers, it.left, it.right) else { return false };
    match &mut registers[it.to as usize] {
        Value::Flag(own) => *own = orders.has(a, b),
        register => *register = Value::Flag(orders.has(a, b)),
    }
    true
}

/// An actor is left to the site, as it may be gone.
#[inline(always)]
pub fn item_of_list(it: Operands, registers: &mut [Value]) -> bool {
    let (Value::List(list), &Value::Number(index)) =
        (&registers[it.left as usize], &registers[it.right as usize])
    else {
        return false;
    };
    let at = index as i32;
    match list.get(at as usize).filter(|_| f64::from(at) == index) {
        Some(&Value::Number(number)) => put_number(&mut registers[it.to as usize], number),
        None | Some(Value::Actor(_)) => return false,
        Some(item) => registers[it.to as usize] = item.clone(),
    }
    true
}
