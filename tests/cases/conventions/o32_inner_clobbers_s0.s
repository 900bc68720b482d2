# Only the inner function is to blame, though the outer one also returns with another $s0.
main:   li    $s0, 1
        jal   outer
        li    $v0, 10
        syscall
outer:  addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        jal   inner
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
inner:  li    $s0, 9
        jr    $ra
