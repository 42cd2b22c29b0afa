// The faults that are switched on, as in `{ "no_jump": true }`. `write_game` replaces this file.
export default {};
