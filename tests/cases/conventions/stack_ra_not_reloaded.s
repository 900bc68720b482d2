# $ra is pushed, but not loaded again after the inner call.
main:   move  $fp, $sp
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        jal   outer
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
outer:  move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        jal   answer
        addiu $sp, $sp, 8
        lw    $fp, 0($sp)
        jr    $ra
answer: move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 42
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        lw    $fp, 0($sp)
        jr    $ra
