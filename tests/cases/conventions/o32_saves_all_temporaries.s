# Saving and restoring a register that holds nothing is no use of it, nor is xor with itself.
main:   li    $t0, 4
        addiu $sp, $sp, -8
        sw    $t0, 0($sp)
        jal   f
        lw    $t0, 0($sp)
        addiu $sp, $sp, 8
        addu  $a0, $t0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        sw    $t1, 0($sp)
        sw    $t2, 4($sp)
        xor   $t1, $t1, $t1
        subu  $t2, $t2, $t2
        addu  $v0, $t1, $t2
        lw    $t1, 0($sp)
        lw    $t2, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
