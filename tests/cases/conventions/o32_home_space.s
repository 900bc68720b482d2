# The callee spills its arguments into the home space that its caller left.
main:   addiu $sp, $sp, -24
        li    $a0, 2
        li    $a1, 3
        jal   f
        move  $a0, $v0
        li    $v0, 1
        syscall
        addiu $sp, $sp, 24
        li    $v0, 10
        syscall
f:      sw    $a0, 0($sp)
        sw    $a1, 4($sp)
        lw    $t0, 0($sp)
        lw    $t1, 4($sp)
        addu  $v0, $t0, $t1
        jr    $ra
