# $s0 comes back from the wrong word, which by luck holds the same 0.
main:   jal   f
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        sw    $s0, 0($sp)
        li    $s0, 5
        lw    $s0, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
