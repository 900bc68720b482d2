# $s0 and $s1 come back from each other's words.
main:   li    $s0, 1
        li    $s1, 2
        jal   f
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        sw    $s0, 0($sp)
        sw    $s1, 4($sp)
        li    $s0, 5
        li    $s1, 6
        addu  $v0, $s0, $s1
        lw    $s1, 0($sp)
        lw    $s0, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
