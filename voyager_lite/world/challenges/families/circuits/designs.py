"""The compact circuits of levels 4 and 5, drawn as `boards.Drawing` explains.

Nearly all were found by simulated annealing, with millions of trials each: first for a netlist with
few torches, and then for a layout with little wire. The crossovers' netlist was designed. None is
proved to be the smallest. They have no repeaters, and work wherever power reaches 10 tiles or more.
"""

# -------------------------------------------------------------------------------------------- lamp

#: Three wires that all cross each other. Six torches exchange two signals, and negate both.
THREE_CROSSOVERS = (
    "   c     ",
    "x<#v     ",
    "<#<#     ",
    "#<#<#<#<b",
    "#   <#<# ",
    "v#<##<#<a",
    "#v#      ",
    "v#v      ",
    "yvz      ",
)
THREE_CROSSOVERS_WIDE = (
    "    y^z    ",
    "    ^#^    ",
    "    #^#    ",
    "x#^#>#^    ",
    " ^#^  #<#<a",
    " #^# #<#<# ",
    "c>#<###<#<b",
)
#: Two wires that both cross two others.
FOUR_CROSSOVERS = (
    "d>#<##<#<#c",
    " #v# <#<#  ",
    " v#v #<#<#b",
    "y#v# #     ",
    "   # v#<##a",
    "x<#v #v#   ",
    "<#<# v#v   ",
    "w<#<##vz   ",
)

# ------------------------------------------------------------------------------------------- gates

#: Whether the binary number dcba is prime.
IS_PRIME = (
    "x<d   ",
    "# <#  ",
    "#<#+<a",
    " ^+#+ ",
    " #^<# ",
    " ^#^# ",
    " b c  ",
)
#: Whether exactly one of the four inputs is on.
EXACTLY_ONE = (
    "    b  ",
    "    #  ",
    "  ##+<a",
    "  # v# ",
    "  v#vvd",
    "  #+#<#",
    "   #v# ",
    "#<#v # ",
    "# <# # ",
    "x<#<cv ",
)
#: Whether exactly three of the four inputs are on.
EXACTLY_THREE = (
    "     a    ",
    "   #+v### ",
    " ##+##  # ",
    "b>+#>v#>+x",
    " # ^#># # ",
    "c+>#  ^ # ",
    " ##+>##<# ",
    "   #    # ",
    "   #####<d",
)
#: Whether a + 2b + e > c + 2d.
IS_GREATER = (
    "c##<###^  ",
    "v #   ^<#a",
    "x<+###+#  ",
    "^ ^#  #<#e",
    "#^#       ",
    "^#^       ",
    "b d       ",
)
#: (a AND b) XOR (c AND d) XOR e.
XOR_OF_ANDS = (
    "  c   #>x ",
    "  #   # ^ ",
    "  v#  #^# ",
    "d>+#>#>#<e",
    " ##> #    ",
    "a>+##>    ",
    "  ^#      ",
    "b##       ",
)

# ------------------------------------------------------------------------------------------- adder

#: The binary number yx is a + b + c.
ADD_THREE_BITS = (
    "    b c ",
    "    v#v ",
    "    #v# ",
    "  ##+#+y",
    "  # v v ",
    " #+<### ",
    "##<#    ",
    "# #<#   ",
    "vxv a   ",
)
ADD_THREE_BITS_SQUARE = (
    "   c>>  ",
    "    +#^ ",
    "    #+<a",
    "b>##+v  ",
    " # #v#  ",
    " ##v#+#y",
    " v # #  ",
    " x<###  ",
)
#: zyx is a + b + 2c + 2d.
ADD_TWO_NUMBERS = (
    "    x  b   ",
    "    ##^+#  ",
    "    # #v## ",
    "    <#<# # ",
    "     #+<#+a",
    "y###^ #  # ",
    " ^  #<#<<+c",
    "d+>#+#  ## ",
    " ##v#<###  ",
    "   #+#     ",
    "   z       ",
)
#: zyx is a + b + c + 2d.
ADD_TWO_BITS_TO_A_NUMBER = (
    "       y^ d ",
    "       <+#v ",
    "        #^+z",
    "        ^## ",
    "        #   ",
    "      ###   ",
    "b##># # #   ",
    "   #+#>#>#>x",
    "c##>v #+#+>#",
    "   v##>#+^  ",
    "         #  ",
    "         a  ",
)

# ------------------------------------------------------------------------------------------- latch

#: x changes each time that a goes on, and b holds it off.
TOGGLE_WITH_RESET = (
    " b    ",
    "^##   ",
    "xv+>  ",
    "^ <## ",
    "###+<^",
    "  #^>#",
    "   #  ",
    "   a  ",
)
#: x takes the value of b each time that a changes.
DUAL_EDGE_FLIP_FLOP = (
    "  a  ",
    "  v#^",
    "x#+v#",
    "# # ^",
    "<#v##",
    "#>v #",
    "#<##^",
    "    #",
    "    b",
)
#: When a goes on, y takes the value of x, and x takes that of b.
SHIFT_REGISTER = (
    "  y>#    ",
    "##+>+#>  ",
    "# #<#<#  ",
    "# #  #<#a",
    "##<###+ #",
    " #    #^v",
    " # ###v#+",
    " ##v^ #+#",
    "   ###v^ ",
    "   x  b# ",
)
#: c chooses one of two stored bits, x shows it, and b is written to it while a is on.
TWO_BIT_MEMORY = (
    "   ^x     ",
    " #+#+#<## ",
    "c># # #>^ ",
    " #+#+#>># ",
    " +# ^   <b",
    "a>v##<#<# ",
    " ##  #> # ",
    "  ###>>## ",
)
#: When a goes on while c is on, x takes the value of b.
FLIP_FLOP_WITH_ENABLE = (
    "      ^# ",
    "b##<# ^v ",
    "  v <#+#^",
    "  #>+ ^#+",
    "  <x# a c",
)
#: When a goes on, x is set by b alone, reset by c alone, and changed by both.
JK_FLIP_FLOP = (
    "   a x ",
    " ^#v # ",
    " #v# # ",
    " +#+## ",
    "^# # # ",
    "c+#+<# ",
    " # v#> ",
    " <## # ",
    "   ###^",
    "      b",
)

# ------------------------------------------------------------------------------------------- clock

#: While a is on, x goes on and off once in so many torch delays. A ring takes two for each torch.
BLINK_30 = (
    "  x   ",
    "^>#^>>",
    "^+#+<v",
    "## ## ",
    " ^##  ",
    " #    ",
    " a    ",
)
BLINK_40 = (
    "    a  ",
    "  ##v# ",
    "<<+v # ",
    "v#>##+x",
    "    <#^",
    "    # ^",
    "    #>>",
)
BLINK_42 = (
    "  ###<+#a",
    "#<+v ##  ",
    "v>^##+^  ",
    " v> xv>  ",
)
BLINK_56 = (
    "      #x",
    "  ##### ",
    "<<+^ <+^",
    "v ^#^#>#",
    "v#> a v>",
)
BLINK_60 = (
    "a x^#>",
    "v#+# #",
    "# #<<v",
    "#>#   ",
    "#+<^  ",
    " v#+> ",
    "   ^v ",
    "   ## ",
)
BLINK_70 = (
    " a     ",
    " +#<<# ",
    " v+# <^",
    "x+#v#>>",
    "<#^    ",
    "# ^    ",
    "v>#    ",
)
