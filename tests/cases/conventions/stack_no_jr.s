# The epilogue lacks its jr $ra.
main:   move  $fp, $sp
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        jal   two
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        jal   one
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
one:    move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 1
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        lw    $fp, 0($sp)
two:    move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 2
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        lw    $fp, 0($sp)
        jr    $ra
