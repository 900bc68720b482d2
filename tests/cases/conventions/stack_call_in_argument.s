# f(g(), 2): the inner call is made while the outer one's frame is half built.
main:   move  $fp, $sp
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 2
        sw    $a0, 0($sp)
        addiu $sp, $sp, -4
        sw    $fp, 0($sp)
        addiu $sp, $sp, -4
        jal   g
        sw    $a0, 0($sp)
        addiu $sp, $sp, -4
        jal   f
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
f:      move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        lw    $a0, 4($fp)
        lw    $t1, 8($fp)
        sub   $a0, $a0, $t1
        lw    $ra, 4($sp)
        addiu $sp, $sp, 16
        lw    $fp, 0($sp)
        jr    $ra
g:      move  $fp, $sp
        sw    $ra, 0($sp)
        addiu $sp, $sp, -4
        li    $a0, 9
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        lw    $fp, 0($sp)
        jr    $ra
