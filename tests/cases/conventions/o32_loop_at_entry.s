# A function branches back to its own first instruction, and two share an epilogue.
main:   li    $a0, 3
        jal   down
        jal   other
        li    $v0, 10
        syscall
down:   addiu $a0, $a0, -1
        bgtz  $a0, down
        b     finish
other:  li    $v0, 1
finish: jr    $ra
