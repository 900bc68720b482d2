# A pointer waits in $a1 during a call.
        .data
cell:   .word 0
        .text
main:   la    $a1, cell
        jal   one
        sw    $v0, 0($a1)
        li    $v0, 10
        syscall
one:    li    $v0, 1
        jr    $ra
