#![no_main]

// The fuzzer's own hook aborts at any panic, even one of a decoder that the engine catches and reports.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |data: &[u8]| paperstage::fuzzing::ldtk(data));
