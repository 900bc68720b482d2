# The left operand is still on the stack at the epilogue.
main:   move  $fp, $sp
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 21
        sw    $a0, 0($sp)
        addiu $sp, $sp, -4
        jal   double
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
double: move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        lw    $a0, 4($fp)
        sw    $a0, 0($sp)
        addiu $sp, $sp, -4
        lw    $t1, 4($sp)
        add   $a0, $t1, $a0
        lw    $ra, 4($sp)
        addiu $sp, $sp, 12
        lw    $fp, 0($sp)
        jr    $ra
