"""The only colours that a figure may use. The page swaps each for its value in the current theme."""

BLUE, ORANGE, GREEN, PURPLE, RED = "#1f6fb5", "#c75b00", "#1b8055", "#8447b8", "#c42f46"
INK, GREY, PAPER = "#1c1e21", "#7d848c", "#fefefe"

THEMED = {
    BLUE: "blue",
    ORANGE: "orange",
    GREEN: "green",
    PURPLE: "purple",
    RED: "red",
    INK: "ink",
    GREY: "grey",
    PAPER: "paper",
}
